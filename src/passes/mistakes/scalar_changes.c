// Has a kernel tell the checker whether it changed its copy of a scalar. Each copy is compared with
// its first value as it goes, so this costs nothing in a loop, and it does not matter how the copy
// was written.
//
//   store i32 %found, ptr %copy        store i32 %found, ptr %copy; %first = load %copy
//   ...                           ->   ...
//   ret void                           __ferry_check_scalar_ends("kernel", 0, load %copy != %first)
//
// A kernel that only reads the scalar says that instead. The checker knows which parameters are
// scalars with no clause, and ignores the others.
#include "base/text.h"
#include "passes/mistakes/hooks.h"
#include "passes/mistakes/scalar_copies.h"
#include "passes/pipeline.h"
#include "passes/races/checked.h"

// A copy may be less aligned than a number of its size.
static LLVMValueRef hidden(LLVMValueRef access) {
  hide_from_sanitizer(access);
  LLVMSetAlignment(access, 1);
  return access;
}

static LLVMValueRef load_bits(LLVMBuilderRef builder, LLVMTypeRef bits, LLVMValueRef variable) {
  return hidden(LLVMBuildLoad2(builder, bits, variable, ""));
}

static void store_bits(LLVMBuilderRef builder, LLVMValueRef value, LLVMValueRef variable) {
  hidden(LLVMBuildStore(builder, value, variable));
}

// The copy then lasts as long as its function, and has a value even if its loop is empty.
static void define_throughout(LLVMValueRef variable, LLVMTypeRef bits, LLVMValueRef first) {
  Values markers = hooks_markers_of(variable, "llvm.lifetime.");
  FOR_EACH (marker, &markers) LLVMInstructionEraseFromParent(*marker);
  VECTOR_FREE(&markers);
  LLVMValueRef start = variable;
  while (LLVMIsAAllocaInst(start)) start = LLVMGetNextInstruction(start);
  LLVMBuilderRef builder = ir_before(start);
  store_bits(builder, LLVMConstNull(bits), variable);
  store_bits(builder, LLVMConstNull(bits), first);
}

static void watch(const ScalarCopy *copy, LLVMValueRef kernel_name, LLVMValueRef parameter) {
  LLVMValueRef function = ir_function_of(copy->variable);
  LLVMTypeRef bits = ir_int_type(8 * (unsigned)ir_variable_size(copy->variable));
  LLVMValueRef first = ir_add_alloca(function, bits);
  define_throughout(copy->variable, bits, first);
  FOR_EACH (store, &copy->first_stores) {
    LLVMBuilderRef builder = ir_before(LLVMGetNextInstruction(*store));
    store_bits(builder, load_bits(builder, bits, copy->variable), first);
  }
  Values exits = hooks_exits_of(function);
  FOR_EACH (exit, &exits) {
    LLVMBuilderRef builder = ir_before(*exit);
    LLVMValueRef last = load_bits(builder, bits, copy->variable);
    LLVMValueRef differs =
        LLVMBuildICmp(builder, LLVMIntNE, last, load_bits(builder, bits, first), "");
    ir_call(
        builder, ir_void_type(), "__ferry_check_scalar_ends",
        ARGUMENTS(kernel_name, parameter, LLVMBuildZExt(builder, differs, ir_int_type(32), "")));
  }
  VECTOR_FREE(&exits);
}

// The first parameter is the launch's environment.
static void watch_parameters(LLVMValueRef kernel) {
  LLVMValueRef name =
      LLVMBuildGlobalString(ir_before(ir_after_variables(kernel)), ir_name(kernel), "");
  for (unsigned place = 1; place < LLVMCountParams(kernel); place++) {
    ScalarCopies found = scalar_copies_of(LLVMGetParam(kernel, place));
    FOR_EACH (copy, &found.copies) {
      if (copy->may_be_set) watch(copy, name, ir_int32(place - 1));
    }
    if (found.is_read && !found.may_be_set)
      ir_call(ir_before(ir_after_variables(kernel)), ir_void_type(), "__ferry_check_scalar_used",
              ARGUMENTS(name, ir_int32(place - 1)));
    scalar_copies_free(&found);
  }
}

void pass_scalar_changes(LLVMModuleRef module) {
  if (!is_checked(module)) return;
  EACH_FUNCTION (function, module)
    if (text_starts_with(ir_name(function), "__omp_offloading_") && !LLVMIsDeclaration(function) &&
        LLVMGetLinkage(function) != LLVMInternalLinkage)
      watch_parameters(function);
}
