#include "passes/analysis/last_chunk.h"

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

bool asks_for_last(LLVMValueRef function) {
  EACH_INSTRUCTION (call, function)
    if (is_next(call) && may_be_read(LLVMGetOperand(call, IS_LAST_ARGUMENT))) return true;
  return false;
}
