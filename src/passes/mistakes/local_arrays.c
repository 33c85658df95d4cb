// Tells the checker how long the host's local arrays are, so that it can hold a clause's section
// against them. The optimizer has run, so this keeps none in memory that would not be there.
//
//   %a = alloca [8 x double]        %a = alloca [8 x double]
//                              ->   __ferry_check_array_begins(%a, 64, llvm.returnaddress(0))
//   call @use(ptr %a)               call @use(ptr %a)
//                                   __ferry_check_variable_ends(%a, 64)
#include "passes/mistakes/hooks.h"
#include "passes/pipeline.h"
#include "passes/races/checked.h"

#include <string.h>

// Each construct has arrays of pointers of its own, which no clause can name.
static bool may_be_mapped(LLVMValueRef variable) {
  LLVMTypeRef type = LLVMGetAllocatedType(variable);
  bool is_array = LLVMGetTypeKind(type) == LLVMArrayTypeKind;
  if (is_array && LLVMGetElementType(type) == ir_pointer_type()) return false;
  return (is_array || !LLVMIsAConstantInt(LLVMGetOperand(variable, 0))) && is_passed_on(variable);
}

static LLVMValueRef build_return_address(LLVMBuilderRef builder, LLVMModuleRef module) {
  static const char name[] = "llvm.returnaddress";
  unsigned id = LLVMLookupIntrinsicID(name, strlen(name));
  LLVMTypeRef pointer = ir_pointer_type();
  LLVMValueRef intrinsic =
      LLVMGetIntrinsicDeclaration(module, id, &pointer, LLVMIntrinsicIsOverloaded(id));
  return ir_call_function(builder, intrinsic, ARGUMENTS(ir_int32(0)));
}

static void announce(LLVMValueRef variable) {
  LLVMModuleRef module = ir_module_of(variable);
  LLVMBuilderRef builder = ir_before(LLVMGetNextInstruction(variable));
  LLVMValueRef count =
      LLVMBuildIntCast2(builder, LLVMGetOperand(variable, 0), ir_int_type(64), false, "");
  LLVMValueRef size = LLVMBuildMul(
      builder, count, ir_int64(ir_size_of(module, LLVMGetAllocatedType(variable))), "");
  Values starts = hooks_markers_of(variable, "llvm.lifetime.start");
  if (!starts.count) values_add(&starts, LLVMIsAInstruction(size) ? size : variable);
  FOR_EACH (start, &starts) {
    builder = ir_before(LLVMGetNextInstruction(*start));
    LLVMValueRef return_address = build_return_address(builder, module);
    ir_call(builder, ir_void_type(), "__ferry_check_array_begins",
            ARGUMENTS(variable, size, return_address));
  }
  VECTOR_FREE(&starts);
  hooks_tell_ends(variable, size);
}

void pass_local_arrays(LLVMModuleRef module) {
  if (!is_checked(module)) return;
  EACH_FUNCTION (function, module)
    EACH_INSTRUCTION (instruction, function)
      if (LLVMIsAAllocaInst(instruction) && may_be_mapped(instruction)) announce(instruction);
}
