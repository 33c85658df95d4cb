// A debugger cannot follow an address that has a tag (see wire/simulator.h). So each variable that
// is reached through such an address, or holds one, is described by a slot that has the address
// without its tag.
//
//   store ptr %a, ptr %a.addr              store ptr %a, ptr %a.addr
//                                     ->   store ptr (%a without its tag), ptr %slot
//   #dbg_declare(ptr %a.addr, !a)          #dbg_declare(ptr %slot, !a)
#include "base/text.h"
#include "ir/simulate_origin.h"
#include "passes/debug_bridge.h"

#include <string.h>

enum { DW_OP_DEREF = 0x06, DW_OP_CONSTU = 0x10, DW_OP_AND = 0x1a, DW_OP_STACK_VALUE = 0x9f };
enum { FIRST_WITH_STACK_VALUES = 4 }; // NVIDIA's code asks for version 2
// For an address that is read from memory when the debugger asks. This serves only global memory.
#define DROP_DEVICE_TAG DW_OP_CONSTU, ~SIM_DEVICE_TAG, DW_OP_AND

// A parameter of reference type.
typedef struct {
  char *function, *name;
  LLVMMetadataRef type;
} Reference;

typedef struct {
  LLVMValueRef function;
  VECTOR(Reference) references;
} Describer;

static LLVMValueRef untag_if(LLVMBuilderRef builder, LLVMValueRef address, uint64_t mark,
                             const char *hook, LLVMValueRef otherwise) {
  LLVMValueRef top = LLVMBuildLShr(builder, address, ir_int64(SIM_MARK_SHIFT), "");
  LLVMValueRef tag = ir_call(builder, ir_int_type(64), hook, NULL, 0);
  return LLVMBuildSelect(builder, LLVMBuildICmp(builder, LLVMIntEQ, top, ir_int64(mark), ""),
                         LLVMBuildSub(builder, address, tag, ""), otherwise, "");
}

// The code has no line, so that it attracts no breakpoint.
static void store_place(LLVMValueRef pointer, LLVMValueRef slot, LLVMValueRef before) {
  LLVMBuilderRef builder = ir_before(before);
  LLVMSetCurrentDebugLocation2(builder, NULL);
  LLVMValueRef address = LLVMBuildPtrToInt(builder, pointer, ir_int_type(64), "");
  LLVMValueRef place = LLVMBuildAnd(builder, address, ir_int64(~SIM_DEVICE_TAG), "");
  place = untag_if(builder, address, SIM_STACK_MARK, "__sim_stack_tag", place);
  place = untag_if(builder, address, SIM_SHARED_MARK, "__sim_shared_tag", place);
  LLVMBuildStore(builder, place, slot);
}

// Returns false if the variable may be written in any other way.
static bool find_stores(LLVMValueRef variable, Values *stores) {
  EACH_USE (use, variable) {
    LLVMValueRef user = LLVMGetUser(use);
    if (LLVMIsAStoreInst(user) && LLVMGetOperand(user, 0) != variable &&
        is_pointer(LLVMGetOperand(user, 0)))
      values_add(stores, user);
    else if (LLVMIsAAddrSpaceCastInst(user) ? !find_stores(user, stores) : !LLVMIsALoadInst(user))
      return false;
  }
  return true;
}

// A slot that follows the pointer in `variable`, or NULL.
static LLVMValueRef mirror_of(LLVMValueRef variable) {
  Values stores = {0};
  LLVMValueRef slot = NULL;
  if (find_stores(variable, &stores)) {
    slot = ir_add_alloca(ir_function_of(variable), ir_int_type(64));
    FOR_EACH (store, &stores) store_place(LLVMGetOperand(*store, 0), slot, *store);
  }
  VECTOR_FREE(&stores);
  return slot;
}

// A slot that holds the address itself, or NULL.
static LLVMValueRef slot_for(LLVMValueRef function, LLVMValueRef address) {
  if (LLVMIsAInstruction(address) && LLVMIsATerminatorInst(address)) return NULL;
  LLVMValueRef slot = ir_add_alloca(function, ir_int_type(64));
  LLVMValueRef next =
      LLVMIsAInstruction(address) ? LLVMGetNextInstruction(address) : ir_after_variables(function);
  while (LLVMIsAPHINode(next)) next = LLVMGetNextInstruction(next);
  store_place(address, slot, next);
  return slot;
}

static void note_reference(Declaration *declaration, void *context) {
  Describer *describer = context;
  if (!declaration->is_parameter || !ir_referred_type(declaration->type)) return;
  const Reference reference = {string_format("%s_debug__", declaration->function),
                               string_format("%s", declaration->name), declaration->type};
  ir_require(VECTOR_PUSH(&describer->references, reference));
}

// For a GPU, clang calls what a region captures by reference a pointer. The function that hands the
// captures on has their true types.
static LLVMMetadataRef true_type(const Describer *describer, const Declaration *declaration) {
  if (!declaration->is_parameter || !text_ends_with(declaration->function, "_debug__"))
    return declaration->type;
  FOR_EACH (reference, &describer->references) {
    if (strcmp(reference->function, declaration->function) == 0 &&
        strcmp(reference->name, declaration->name) == 0)
      return reference->type;
  }
  return declaration->type;
}

typedef struct {
  uint64_t items[16];
  size_t count;
} Operations;

#define APPEND(operations, ...)                                                                    \
  append(operations, (const uint64_t[]){__VA_ARGS__}, sizeof(const uint64_t[]){__VA_ARGS__})

static void append(Operations *operations, const uint64_t *more, size_t size) {
  memcpy(operations->items + operations->count, more, size);
  operations->count += size / sizeof *more;
}

// A reference is shown as what it refers to.
static void describe(Declaration *declaration, void *context) {
  const Describer *describer = context;
  if (!ir_is_plain_declaration(declaration)) return;
  LLVMMetadataRef referred = ir_referred_type(true_type(describer, declaration));
  LLVMValueRef variable = LLVMIsAAllocaInst(ir_without_casts(declaration->address));
  bool is_a_pointer = ir_is_pointer_type(referred ? referred : declaration->type);
  LLVMValueRef mirror = variable && (referred || is_a_pointer) ? mirror_of(variable) : NULL;
  LLVMValueRef start = variable ? variable : slot_for(describer->function, declaration->address);
  if (!start) return;

  Operations operations = {0};
  if (!variable) APPEND(&operations, DW_OP_DEREF);
  if (referred) APPEND(&operations, DW_OP_DEREF);
  if (referred && !mirror) APPEND(&operations, DROP_DEVICE_TAG);
  if (is_a_pointer && (referred || !mirror))
    APPEND(&operations, DW_OP_DEREF, DROP_DEVICE_TAG, DW_OP_STACK_VALUE);
  if (referred) ir_set_variable_type(declaration, referred);
  ir_redeclare(declaration, mirror ? mirror : start, operations.items, operations.count);
}

void simulate_debugging(const Simulation *simulation) {
  ir_require_dwarf_version(simulation->module, FIRST_WITH_STACK_VALUES);
  Describer describer = {0};
  EACH_FUNCTION (function, simulation->module)
    ir_visit_declarations(function, note_reference, &describer);
  EACH_FUNCTION (function, simulation->module) {
    describer.function = function;
    ir_visit_declarations(function, describe, &describer);
  }
  static const uint64_t untagging[] = {DROP_DEVICE_TAG};
  ir_extend_data_locations(simulation->module, untagging, COUNT_OF(untagging));
  FOR_EACH (reference, &describer.references) {
    free(reference->function);
    free(reference->name);
  }
  VECTOR_FREE(&describer.references);
}
