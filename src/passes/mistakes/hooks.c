#include "passes/mistakes/hooks.h"

Values hooks_markers_of(LLVMValueRef variable, const char *marker) {
  Values calls = {0};
  EACH_USE (use, variable)
    if (ir_calls(LLVMGetUser(use), marker)) values_add(&calls, LLVMGetUser(use));
  return calls;
}

// Nothing may come between a tail call that is required and its return.
Values hooks_exits_of(LLVMValueRef function) {
  Values exits = {0};
  EACH_BLOCK (block, function) {
    LLVMValueRef last = LLVMGetBasicBlockTerminator(block), call = LLVMGetPreviousInstruction(last);
    if (!LLVMIsAReturnInst(last) && !LLVMIsAResumeInst(last)) continue;
    bool is_tail =
        call && LLVMIsACallInst(call) && LLVMGetTailCallKind(call) == LLVMTailCallKindMustTail;
    values_add(&exits, is_tail ? call : last);
  }
  return exits;
}

void hooks_tell_ends(LLVMValueRef variable, LLVMValueRef size) {
  LLVMValueRef function = ir_function_of(variable);
  Values ends = hooks_markers_of(variable, "llvm.lifetime.end");
  if (!ends.count && LLVMGetInstructionParent(variable) == LLVMGetEntryBasicBlock(function))
    ends = hooks_exits_of(function);
  FOR_EACH (end, &ends)
    ir_call(ir_before(*end), ir_void_type(), "__ferry_check_variable_ends",
            ARGUMENTS(variable, size));
  VECTOR_FREE(&ends);
}
