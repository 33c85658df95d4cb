// Tells the runtime the largest frame of a recursive function, by which it sizes a thread's stack.
// ptxas records only the kernels' frames.
//
//   define void @descend() { %row = alloca [1000 x i8] ... call void @descend() }
//   ->  and  @__ferry_recursive_frame = constant i64 1000
#include "passes/check/footprint.h"
#include "passes/pipeline.h"
#include "wire/environment.h"

static uint64_t frame_of(LLVMValueRef function) {
  uint64_t size = 0;
  EACH_INSTRUCTION (instruction, function)
    if (LLVMIsAAllocaInst(instruction)) size += fixed_size_of(instruction);
  return size;
}

void pass_recursive_frames(LLVMModuleRef module) {
  CallGraph graph = graph_build(module);
  uint64_t largest = LEAST_STACK_FOR_CALLS / CALLS_ON_STACK;
  bool is_notable = false;
  EACH_FUNCTION (function, module) {
    if (frame_of(function) <= largest || !graph_is_recursive(&graph, function)) continue;
    largest = frame_of(function);
    is_notable = true;
  }
  graph_free(&graph);
  if (!is_notable) return;
  LLVMValueRef note =
      LLVMAddGlobalInAddressSpace(module, ir_int_type(64), RECURSIVE_FRAME_SYMBOL, GLOBAL_SPACE);
  LLVMSetInitializer(note, ir_int64(largest));
  LLVMSetGlobalConstant(note, true);
}
