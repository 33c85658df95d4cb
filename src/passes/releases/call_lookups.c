// Takes out the lookup that clang 23 puts before each indirect call, of the callee or of the
// vtable. It would hide the callee from the optimizer, and passes/indirect translates the calls
// that stay indirect.
//
//   call void (call ptr @__llvm_omp_indirect_call_lookup(ptr %f))()   ->   call void %f()
#include "passes/ir.h"
#include "passes/pipeline.h"

// A program that calls the routine itself keeps the result in a variable, or casts it.
static bool is_from_compiler(LLVMValueRef lookup) {
  LLVMUseRef use = LLVMGetFirstUse(lookup);
  LLVMValueRef user = use && !LLVMGetNextUse(use) ? LLVMGetUser(use) : NULL;
  if (LLVMIsAGetElementPtrInst(user)) return true; // a slot of the vtable
  return user && (LLVMIsACallInst(user) || LLVMIsAInvokeInst(user)) &&
         LLVMGetCalledValue(user) == lookup;
}

void pass_call_lookups(LLVMModuleRef module) {
  Values lookups = ir_calls_of(module, "__llvm_omp_indirect_call_lookup");
  FOR_EACH (lookup, &lookups) {
    if (is_from_compiler(*lookup)) ir_replace(*lookup, LLVMGetOperand(*lookup, 0));
  }
  VECTOR_FREE(&lookups);
}
