// Marks the dynamic loops that never read whether a chunk was the last. Only in those does the CPU
// device let threads steal chunks, which is faster but loses lastprivate and linear values.
//
//   __kmpc_dispatch_init_4(@ident, ...)      ->   __kmpc_dispatch_init_4(@any_chunk_order, ...)
//   __kmpc_dispatch_next_4(..., %is_last, ...)    where nothing loads %is_last
#include "passes/cpu/hints.h"
#include "passes/pipeline.h"

enum { IS_LAST_ARGUMENT = 2 };

static bool is_next(LLVMValueRef call) { return ir_calls(call, "__kmpc_dispatch_next"); }

static bool may_be_read(LLVMValueRef variable) {
  if (!LLVMIsAAllocaInst(variable)) return true;
  EACH_USE (use, variable) {
    LLVMValueRef user = LLVMGetUser(use);
    bool is_written = LLVMIsAStoreInst(user) && LLVMGetOperand(user, 0) != variable;
    if (!is_written && !is_next(user) && !ir_calls(user, "llvm.lifetime")) return true;
  }
  return false;
}

static bool asks_for_last(LLVMValueRef function) {
  EACH_INSTRUCTION (call, function)
    if (is_next(call) && may_be_read(LLVMGetOperand(call, IS_LAST_ARGUMENT))) return true;
  return false;
}

// The calls of one loop are in one function, so a function's loops are judged together.
void pass_chunk_order_hints(LLVMModuleRef module) {
  EACH_FUNCTION (function, module) {
    if (asks_for_last(function)) continue;
    EACH_INSTRUCTION (call, function)
      if (ir_calls(call, "__kmpc_dispatch_init")) hints_give(call, HINT_ANY_CHUNK_ORDER);
  }
}
