// AMD's functions take and return structs through addresses of the stack. clang makes one by a
// cast, which is wrong if the struct is elsewhere or has just been moved. Such a struct gets a
// copy.
//
//   %place = addrspacecast ptr %row to ptr addrspace(5)   ->   call @make(sret %copy)
//   call @make(sret %place)                                    memcpy(%row, %copy)
#include "passes/analysis/origins.h"
#include "passes/pipeline.h"

// NULL unless `argument` is a cast to the stack of what may be elsewhere.
static LLVMValueRef source_off_stack(LLVMModuleRef module, LLVMValueRef argument) {
  bool is_cast =
      LLVMIsAAddrSpaceCastInst(argument) ||
      (LLVMIsAConstantExpr(argument) && LLVMGetConstOpcode(argument) == LLVMAddrSpaceCast);
  if (!is_cast || LLVMGetPointerAddressSpace(LLVMTypeOf(argument)) != STACK_SPACE) return NULL;
  Origins origins = origins_of(module, argument);
  bool is_on_stack = true;
  FOR_EACH (object, &origins.objects)
    is_on_stack &= LLVMGetPointerAddressSpace(LLVMTypeOf(*object)) == STACK_SPACE;
  VECTOR_FREE(&origins.objects);
  return is_on_stack ? NULL : LLVMGetOperand(argument, 0);
}

static void repair(LLVMModuleRef module, LLVMValueRef call) {
  for (unsigned place = 0; place < LLVMGetNumArgOperands(call); place++) {
    LLVMValueRef source = source_off_stack(module, LLVMGetOperand(call, place));
    if (source) ir_pass_through_stack(call, place, source);
  }
}

void pass_stack_arguments(LLVMModuleRef module) {
  EACH_FUNCTION (function, module)
    EACH_INSTRUCTION (call, function)
      if (LLVMIsACallInst(call)) repair(module, call);
}
