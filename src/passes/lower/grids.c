// Bounds the default grid of a kernel whose variables are on the heap, so that those of all its
// teams fit there at once. Threads that hold some at a barrier would starve those that wait.
//
//   each of 128 threads: call @__ferry_heap_borrow(i64 1048576)   ->   max_teams = 2
#include "passes/lower/environment.h"
#include "passes/pipeline.h"
#include "wire/environment.h"

static uint64_t heap_bytes_of(LLVMValueRef function) {
  uint64_t bytes = 0;
  EACH_INSTRUCTION (call, function) {
    bool allocates = ir_calls(call, "__ferry_heap_borrow") || ir_calls(call, "__kmpc_alloc_shared");
    if (allocates && LLVMIsAConstantInt(LLVMGetOperand(call, 0)))
      bytes += LLVMConstIntGetZExtValue(LLVMGetOperand(call, 0));
  }
  return bytes;
}

static void bound_grid(const CallGraph *graph, LLVMValueRef kernel, LLVMValueRef environment) {
  uint64_t threads = kernel_mode(kernel) == SERIAL ? 1 : environment_most_threads(environment);
  uint64_t bytes = heap_bytes_of(kernel);
  Values reached = graph_reach(graph, kernel, INTO_REGIONS);
  FOR_EACH (function, &reached) {
    if (LLVMIsAFunction(*function)) bytes += threads * heap_bytes_of(*function);
  }
  VECTOR_FREE(&reached);
  if (bytes) environment_bound_teams(environment, MAX(USUAL_HEAP_SIZE / 2 / bytes, 1));
}

void pass_grids(LLVMModuleRef module) {
  CallGraph graph = graph_build(module);
  EACH_FUNCTION (function, module)
    if (kernel_mode(function) != NOT_LOWERED && environment_of(function))
      bound_grid(&graph, function, environment_of(function));
  graph_free(&graph);
}
