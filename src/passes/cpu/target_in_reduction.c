// Makes target constructs with in_reduction take turns. clang maps the original variable in place
// of the task's copy, so two that overlap lose updates. The task also becomes an ordinary one,
// since libomp's helpers have no part in the reduction, and final, which makes it finish in place.
//
//   __kmpc_omp_target_task_alloc(flags)   ->   __kmpc_omp_task_alloc(flags | FINAL)
//
//   __kmpc_task_reduction_get_th_data()        __kmpc_task_reduction_get_th_data()
//   __tgt_target_kernel()                 ->   critical { __tgt_target_kernel() }
#include "passes/ir.h"
#include "passes/pipeline.h"
#include "passes/task_calls.h"

enum { LOCK_WORDS = 8 };

// The launch in a task's body, if that also joins a reduction. A host task with in_reduction may
// hold a launch too, which maps the task's copy; taking turns does that one no harm.
static LLVMValueRef reducing_launch_in(LLVMValueRef body) {
  bool reduces = false;
  EACH_INSTRUCTION (call, body) {
    reduces |= ir_calls(call, "__kmpc_task_reduction_get_th_data");
    if (ir_calls(call, "__kmpc_critical")) return NULL; // it has been repaired
    if (reduces && ir_calls(call, "__tgt_target_kernel")) return call;
  }
  return NULL;
}

static LLVMValueRef reducing_launch_of(LLVMValueRef allocation) {
  LLVMValueRef entry = LLVMIsAFunction(LLVMGetOperand(allocation, TASK_ENTRY_ARGUMENT));
  if (!entry) return NULL;
  EACH_INSTRUCTION (call, entry) {
    LLVMValueRef launch = ir_callee(call) ? reducing_launch_in(ir_callee(call)) : NULL;
    if (launch) return launch;
  }
  return NULL;
}

// All files share it, as they do the lock of a named critical section.
static LLVMValueRef the_lock(LLVMModuleRef module) {
  static const char name[] = ".gomp_critical_user_.target.in_reduction.var";
  LLVMValueRef lock = LLVMGetNamedGlobal(module, name);
  if (lock) return lock;
  LLVMTypeRef type = LLVMArrayType2(LLVMTypeOf(ir_int32(0)), LOCK_WORDS);
  lock = LLVMAddGlobal(module, type, name);
  LLVMSetInitializer(lock, LLVMConstNull(type));
  LLVMSetLinkage(lock, LLVMCommonLinkage);
  LLVMSetAlignment(lock, sizeof(uint64_t));
  return lock;
}

static void take_turns(LLVMModuleRef module, LLVMValueRef launch) {
  LLVMValueRef ident = LLVMGetOperand(launch, 0), lock = the_lock(module);
  LLVMBuilderRef builder = ir_before(launch);
  LLVMValueRef thread =
      ir_call(builder, LLVMTypeOf(ir_int32(0)), "__kmpc_global_thread_num", ARGUMENTS(ident));
  ir_call(builder, ir_void_type(), "__kmpc_critical", ARGUMENTS(ident, thread, lock));
  ir_call(ir_before(LLVMGetNextInstruction(launch)), ir_void_type(), "__kmpc_end_critical",
          ARGUMENTS(ident, thread, lock));
}

static void make_ordinary(LLVMValueRef allocation) {
  LLVMValueRef arguments[TASK_ARGUMENTS];
  LLVMBuilderRef builder = ir_before(allocation);
  for (unsigned i = 0; i < TASK_ARGUMENTS; i++) arguments[i] = LLVMGetOperand(allocation, i);
  arguments[TASK_FLAGS_ARGUMENT] =
      LLVMBuildOr(builder, arguments[TASK_FLAGS_ARGUMENT], ir_int32(TASK_FINAL), "");
  ir_replace(allocation, ir_call(builder, ir_pointer_type(), "__kmpc_omp_task_alloc", arguments,
                                 TASK_ARGUMENTS));
}

static void repair_tasks_from(LLVMModuleRef module, const char *allocator, bool is_nowait) {
  Values allocations = ir_calls_of(module, allocator);
  FOR_EACH (allocation, &allocations) {
    LLVMValueRef launch = reducing_launch_of(*allocation);
    if (!launch) continue;
    take_turns(module, launch);
    if (is_nowait) make_ordinary(*allocation);
  }
  VECTOR_FREE(&allocations);
}

// In this order, so that no task is repaired twice.
void pass_target_in_reduction(LLVMModuleRef module) {
  repair_tasks_from(module, "__kmpc_omp_task_alloc", false);
  repair_tasks_from(module, "__kmpc_omp_target_task_alloc", true);
}
