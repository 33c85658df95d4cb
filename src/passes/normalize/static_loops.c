#include "passes/normalize/static_loops.h"

#include "wire/lowering.h"

// A region's captures are pointers.
static bool becomes_pointer(LLVMValueRef value) {
  EACH_USE (use, value) {
    LLVMValueRef user = LLVMGetUser(use);
    if (LLVMIsAIntToPtrInst(user)) return true;
    if ((LLVMIsALoadInst(user) || LLVMIsAZExtInst(user)) && becomes_pointer(user)) return true;
  }
  return false;
}

bool hands_bounds_to_region(LLVMValueRef loop) {
  return becomes_pointer(LLVMGetOperand(loop, LOOP_LOWER));
}

bool distributes_to_regions(LLVMValueRef function) {
  EACH_INSTRUCTION (instruction, function)
    if (ir_calls(instruction, DISTRIBUTE) && hands_bounds_to_region(instruction)) return true;
  return false;
}

bool is_number(LLVMValueRef value, uint64_t number) {
  return LLVMIsAConstantInt(value) && LLVMConstIntGetZExtValue(value) == number;
}

bool loop_has_schedule(LLVMValueRef loop, unsigned schedule) {
  return is_number(LLVMGetOperand(loop, LOOP_SCHEDULE), schedule);
}

bool deals_single_iterations(LLVMValueRef loop) {
  return loop_has_schedule(loop, SCHEDULE_STATIC_CHUNKED) &&
         is_number(LLVMGetOperand(loop, LOOP_CHUNK), 1);
}

Values loop_sums(LLVMValueRef loop) {
  Values sums = {0};
  EACH_USE (use, LLVMGetOperand(loop, LOOP_STRIDE)) {
    LLVMValueRef load = LLVMIsALoadInst(LLVMGetUser(use));
    if (!load) continue;
    EACH_USE (addition, load) {
      LLVMValueRef sum = LLVMGetUser(addition);
      if (LLVMGetInstructionOpcode(sum) == LLVMAdd && LLVMGetOperand(sum, 1) == load)
        values_add(&sums, sum);
    }
  }
  return sums;
}

Values loop_steps(LLVMValueRef loop) {
  Values sums = loop_sums(loop), steps = {0};
  FOR_EACH (sum, &sums) {
    LLVMValueRef store = LLVMIsAStoreInst(LLVMGetNextInstruction(*sum));
    if (store && LLVMGetOperand(store, 0) == *sum) values_add(&steps, store);
  }
  VECTOR_FREE(&sums);
  return steps;
}

bool is_marked_teams_loop(LLVMValueRef instruction) {
  if (!ir_calls(instruction, THREADS_LOOP)) return false;
  EACH_USE (use, LLVMGetOperand(instruction, LOOP_STRIDE)) {
    LLVMValueRef store = LLVMIsAStoreInst(LLVMGetUser(use));
    if (store && is_number(LLVMGetOperand(store, 0), STRIDE_OF_TEAMS_LOOP)) return true;
  }
  return false;
}
