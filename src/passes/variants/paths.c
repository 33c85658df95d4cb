#include "passes/variants/paths.h"

bool can_reach(LLVMValueRef start, InstructionTest *is_wanted, InstructionTest *bars_way) {
  Table *seen = table_new();
  Values pending = {0};
  bool is_found = false;
  for (values_add(&pending, start); pending.count && !is_found;) {
    LLVMValueRef instruction = pending.items[--pending.count];
    if (table_get(seen, instruction)) continue;
    table_set(seen, instruction, true);
    is_found = is_wanted(instruction);
    if (bars_way(instruction)) continue;
    if (!LLVMIsATerminatorInst(instruction))
      values_add(&pending, LLVMGetNextInstruction(instruction));
    else
      for (unsigned way = 0; way < LLVMGetNumSuccessors(instruction); way++)
        values_add(&pending, LLVMGetFirstInstruction(LLVMGetSuccessor(instruction, way)));
  }
  table_free(seen);
  VECTOR_FREE(&pending);
  return is_found;
}

bool can_start_with(LLVMValueRef function, InstructionTest *is_wanted, InstructionTest *bars_way) {
  return can_reach(LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function)), is_wanted, bars_way);
}
