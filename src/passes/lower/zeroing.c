// Gives the runtime's state for each thread its first value, in just those kernels that reach it.
//
//   @__ferry_zeroed_slots_used = addrspace(3) global [1024 x i8] undef
//   define @kernel()   ->   starts with `store i8 0` to the element of its thread
#include "base/text.h"
#include "passes/lower/kernel.h"
#include "passes/pipeline.h"
#include "wire/lowering.h"

static void zero_what_is_reached(const CallGraph *graph, LLVMValueRef kernel) {
  Values reached = graph_reach(graph, kernel, AT_ONE_LEVEL);
  FOR_EACH (array, &reached) {
    if (!text_starts_with(ir_name(*array), ZEROED_PREFIX)) continue;
    LLVMBuilderRef builder = ir_before(ir_after_variables(kernel));
    LLVMBuildStore(builder, LLVMConstNull(LLVMGetElementType(LLVMGlobalGetValueType(*array))),
                   build_own_element(builder, *array));
  }
  VECTOR_FREE(&reached);
}

void pass_zeroing(LLVMModuleRef module) {
  CallGraph graph = graph_build(module);
  Values kernels = entry_points_of(module);
  FOR_EACH (kernel, &kernels) zero_what_is_reached(&graph, *kernel);
  VECTOR_FREE(&kernels);
  graph_free(&graph);
}
