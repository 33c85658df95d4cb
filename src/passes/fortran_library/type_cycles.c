// PTX has no initial value that leads back to itself, and the tables of a recursive type do. So a
// constructor closes each such cycle, for the types that the kernels really use.
//
//   @type = { ptr @components }                @type = { ptr @components }
//   @components = { ptr @type }      ->        @components = { ptr null }
//                                              constructor: store ptr @type, ptr @components
#include "passes/fortran_library/fortran_bridge.h"
#include "passes/fortran_library/type_tables.h"
#include "passes/pipeline.h"

enum { OPEN = 1, CLOSED };

typedef struct {
  LLVMModuleRef module;
  Table *states;
  LLVMValueRef constructor_end; // NULL until there is a cycle
} Walk;

static LLVMBuilderRef in_constructor(Walk *walk) {
  if (walk->constructor_end) return ir_before(walk->constructor_end);
  LLVMTypeRef type = LLVMFunctionType(ir_void_type(), NULL, 0, false);
  LLVMValueRef constructor = LLVMAddFunction(walk->module, "__ferry_close_type_cycles", type);
  LLVMSetLinkage(constructor, LLVMInternalLinkage);
  add_first_constructor(walk->module, constructor);
  walk->constructor_end = LLVMBuildRetVoid(ir_at_end(ir_add_block(constructor)));
  return ir_before(walk->constructor_end);
}

static void visit(Walk *walk, LLVMValueRef global);

// Returns what takes the place of `value`, which is at `address` in the global `holder`.
static LLVMValueRef without_cycles(Walk *walk, LLVMValueRef holder, LLVMValueRef address,
                                   LLVMValueRef value) {
  LLVMValueRef target = LLVMIsAGlobalVariable(behind_constant_casts(value));
  if (target && table_get(walk->states, target) == OPEN) {
    LLVMSetGlobalConstant(holder, false);
    LLVMBuildStore(in_constructor(walk), value, address);
    return LLVMConstNull(LLVMTypeOf(value));
  }
  if (target) visit(walk, target);
  if (!LLVMIsAConstantStruct(value) && !LLVMIsAConstantArray(value)) return value;
  for (unsigned i = 0, count = (unsigned)LLVMGetNumOperands(value); i < count; i++) {
    LLVMValueRef part = LLVMGetAggregateElement(value, i);
    LLVMValueRef place =
        LLVMConstInBoundsGEP2(LLVMTypeOf(value), address, ARGUMENTS(ir_int32(0), ir_int32(i)));
    LLVMValueRef heir = without_cycles(walk, holder, place, part);
    if (heir != part) value = with_element(value, i, heir);
  }
  return value;
}

static void visit(Walk *walk, LLVMValueRef global) {
  if (LLVMIsDeclaration(global) || table_get(walk->states, global)) return;
  table_set(walk->states, global, OPEN);
  LLVMSetInitializer(global, without_cycles(walk, global, global, LLVMGetInitializer(global)));
  table_set(walk->states, global, CLOSED);
}

void pass_type_cycles(LLVMModuleRef module) {
  Walk walk = {module, table_new()};
  EACH_GLOBAL (global, module)
    if (is_type_table(global)) visit(&walk, global);
  table_free(walk.states);
}
