#include "passes/analysis/waits.h"

static const char *const waiting_calls[] = {
    "__kmpc_barrier",
    "__kmpc_cancel_barrier",
    "__kmpc_copyprivate",
    "__kmpc_flush",
    "__kmpc_critical",
    "__kmpc_ordered",
    "__kmpc_doacross_",
    "omp_set_lock",
    "omp_test_lock",
    "omp_set_nest_lock",
    "omp_test_nest_lock",
    "ompx_sync_block",
    "__kmpc_task_allow_completion_event",
};

bool waits_for_others(LLVMValueRef instruction) {
  if (LLVMIsAAtomicCmpXchgInst(instruction))
    return LLVMGetCmpXchgSuccessOrdering(instruction) > LLVMAtomicOrderingMonotonic;
  if (ir_accessed_address(instruction) || LLVMIsAFenceInst(instruction))
    return LLVMGetOrdering(instruction) > LLVMAtomicOrderingMonotonic;
  if (!ir_callee(instruction)) return false;
  for (size_t i = 0; i < COUNT_OF(waiting_calls); i++)
    if (ir_calls(instruction, waiting_calls[i])) return true;
  return false;
}
