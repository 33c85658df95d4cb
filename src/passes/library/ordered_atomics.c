// Gives atomic accesses the order that they ask for, with NVIDIA's fences. The code generator drops
// the order of an update. That of LLVM 19 drops it for a compare and exchange too, and crashes on a
// load, a store or a fence that has one.
//
//   atomicrmw xchg ptr %lock, i32 1 acquire   ->   atomicrmw xchg ptr %lock, i32 1 monotonic
//                                                  call void @llvm.nvvm.membar.gl()
//
// Updates are ordered among the device's threads, because a fence for the host too is far slower.
#include "passes/library/values.h"
#include "passes/own_release.h"
#include "passes/pipeline.h"

static bool is_acquiring(LLVMAtomicOrdering order) {
  return order == LLVMAtomicOrderingAcquire || order >= LLVMAtomicOrderingAcquireRelease;
}

static bool is_releasing(LLVMAtomicOrdering order) { return order >= LLVMAtomicOrderingRelease; }

static void add_fence(LLVMValueRef instruction, LLVMValueRef before) {
  bool is_update = LLVMIsAAtomicRMWInst(instruction) || LLVMIsAAtomicCmpXchgInst(instruction);
  ir_call(ir_before(before), ir_void_type(),
          is_update ? "llvm.nvvm.membar.gl" : "llvm.nvvm.membar.sys", NULL, 0);
}

static void surround(LLVMValueRef instruction, LLVMAtomicOrdering order,
                     LLVMAtomicOrdering failure_order) {
  if (is_releasing(order)) add_fence(instruction, instruction);
  if (is_acquiring(order) || is_acquiring(failure_order))
    add_fence(instruction, LLVMGetNextInstruction(instruction));
}

static void relax(LLVMValueRef instruction) {
  const LLVMAtomicOrdering relaxed = LLVMAtomicOrderingMonotonic;
  if (LLVMIsAFenceInst(instruction)) {
    if (!LLVMIsAtomicSingleThread(instruction)) add_fence(instruction, instruction);
    LLVMTypeRef type = LLVMFunctionType(ir_void_type(), NULL, 0, false);
    LLVMValueRef for_compiler =
        LLVMGetInlineAsm(type, "", 0, "~{memory}", 9, true, false, LLVMInlineAsmDialectATT, false);
    ir_replace(instruction,
               LLVMBuildCall2(ir_before(instruction), type, for_compiler, NULL, 0, ""));
  } else if (LLVMIsAAtomicCmpXchgInst(instruction)) {
    surround(instruction, LLVMGetCmpXchgSuccessOrdering(instruction),
             LLVMGetCmpXchgFailureOrdering(instruction));
    LLVMSetCmpXchgSuccessOrdering(instruction, relaxed);
    LLVMSetCmpXchgFailureOrdering(instruction, relaxed);
  } else if (is_atomic(instruction) && LLVMGetOrdering(instruction) > relaxed) {
    surround(instruction, LLVMGetOrdering(instruction), relaxed);
    LLVMSetOrdering(instruction, relaxed);
  }
}

void pass_ordered_atomics(LLVMModuleRef module) {
  const bool only_updates_lose_order = OWN_RELEASE->has_mature_gpu_code;
  EACH_FUNCTION (function, module)
    EACH_INSTRUCTION (instruction, function)
      if (!only_updates_lose_order || LLVMIsAAtomicRMWInst(instruction)) relax(instruction);
}
