// On AMD, clang 23 uses its temporaries by their addresses on the stack, where other releases cast
// each to a generic pointer first. It also passes those addresses to the function that finds a
// task's private variables, which takes generic pointers.
//
//   store i64 %v, ptr addrspace(5) %t       ->   %g = addrspacecast ptr addrspace(5) %t to ptr
//   call %find(ptr %p, ptr addrspace(5) %t)      store i64 %v, ptr %g
//                                                call %find(ptr %p, ptr %g)
#include "passes/ir.h"
#include "passes/own_release.h"
#include "passes/pipeline.h"

#include <string.h>

// Passes follow a variable by its one cast, so the new one takes the place of any others.
static void access_by_cast(LLVMValueRef variable) {
  LLVMValueRef start = variable;
  while (LLVMIsAAllocaInst(start)) start = LLVMGetNextInstruction(start);
  LLVMValueRef generic = LLVMBuildAddrSpaceCast(ir_before(start), variable, ir_pointer_type(), "");
  EACH_USE (use, variable) {
    LLVMValueRef user = LLVMGetUser(use);
    if (LLVMIsALoadInst(user))
      LLVMSetOperand(user, 0, generic);
    else if (LLVMIsAStoreInst(user) && LLVMGetOperand(user, 0) != variable)
      LLVMSetOperand(user, 1, generic);
    else if (LLVMIsAAddrSpaceCastInst(user) && user != generic)
      ir_replace(user, generic);
  }
}

static bool is_accessed_on_stack(LLVMValueRef variable) {
  EACH_USE (use, variable)
    if (ir_accessed_address(LLVMGetUser(use)) == variable) return true;
  return false;
}

// The function and the block of private variables are parameters of the task's body.
static bool finds_private_variables(LLVMValueRef call) {
  if (!LLVMIsACallInst(call) || !LLVMIsALoadInst(LLVMGetCalledValue(call))) return false;
  if (LLVMTypeOf(call) != ir_void_type() || LLVMGetNumArgOperands(call) < 2) return false;
  for (unsigned place = 1; place < LLVMGetNumArgOperands(call); place++)
    if (!LLVMIsAAllocaInst(LLVMGetOperand(call, place)) ||
        LLVMGetCallSiteAttributeCount(call, place + 1))
      return false;
  return strstr(ir_name(ir_function_of(call)), "omp_outlined");
}

static void pass_generic_pointers(LLVMValueRef call) {
  unsigned count = LLVMGetNumArgOperands(call);
  LLVMValueRef arguments[count];
  LLVMTypeRef types[count];
  LLVMBuilderRef builder = ir_before(call);
  for (unsigned i = 0; i < count; i++) {
    types[i] = ir_pointer_type();
    arguments[i] = LLVMBuildPointerCast(builder, LLVMGetOperand(call, i), types[i], "");
  }
  LLVMBuildCall2(builder, LLVMFunctionType(ir_void_type(), types, count, false),
                 LLVMGetCalledValue(call), arguments, count, "");
  LLVMInstructionEraseFromParent(call);
}

void pass_stack_temporaries(LLVMModuleRef module) {
  if (!OWN_RELEASE->keeps_stack_addresses || !ir_is_from(module, "clang")) return;
  EACH_FUNCTION (function, module) {
    if (LLVMIsDeclaration(function)) continue;
    EACH_INSTRUCTION (call, function)
      if (finds_private_variables(call)) pass_generic_pointers(call);
    Values variables = {0};
    EACH_IN_BLOCK (variable, LLVMGetEntryBasicBlock(function))
      if (ir_is_fixed_variable(variable) && is_accessed_on_stack(variable))
        values_add(&variables, variable);
    FOR_EACH (variable, &variables) access_by_cast(*variable);
    VECTOR_FREE(&variables);
  }
}
