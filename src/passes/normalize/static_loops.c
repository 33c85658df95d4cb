#include "passes/normalize/static_loops.h"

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
