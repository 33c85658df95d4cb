#include "passes/queueing/links.h"

#include "passes/task_calls.h"
#include "wire/queueing.h"

enum { SUBMITTED_TASK = 2 };

// The one call that gives the task to libomp, or NULL if libomp may get it in another way too.
static LLVMValueRef only_submission(LLVMValueRef task) {
  LLVMValueRef submission = NULL;
  EACH_USE (use, task) {
    LLVMValueRef user = LLVMGetUser(use);
    if (ir_accessed_address(user) == task || LLVMIsAGetElementPtrInst(user) ||
        LLVMIsAIntrinsicInst(user))
      continue;
    if (submission || !ir_calls(user, "__kmpc_omp_task_with_deps") ||
        LLVMGetOperand(user, SUBMITTED_TASK) != task)
      return NULL;
    submission = user;
  }
  return submission;
}

static void call_instead(LLVMValueRef call, const char *name) {
  LLVMModuleRef module = ir_module_of(call);
  LLVMValueRef function = LLVMGetNamedFunction(module, name);
  if (!function) function = LLVMAddFunction(module, name, LLVMGetCalledFunctionType(call));
  LLVMSetOperand(call, LLVMGetNumOperands(call) - 1, function);
}

void links_redirect(LLVMModuleRef module, const Table *offloaders) {
  Values tasks = ir_calls_of(module, "__kmpc_omp_target_task_alloc");
  FOR_EACH (task, &tasks) {
    LLVMValueRef flags = LLVMIsAConstantInt(LLVMGetOperand(*task, TASK_FLAGS_ARGUMENT));
    LLVMValueRef submission = only_submission(*task);
    if (!submission || !flags || LLVMConstIntGetZExtValue(flags) > TASK_TIED ||
        !table_get(offloaders, LLVMGetOperand(*task, TASK_ENTRY_ARGUMENT)))
      continue;
    call_instead(*task, MAKE_LINK_SYMBOL);
    call_instead(submission, SUBMIT_LINK_SYMBOL);
  }
  VECTOR_FREE(&tasks);
}
