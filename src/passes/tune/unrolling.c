// Tells LLVM's optimizer to unroll as nvcc does. It runs three times over device code, and would
// unroll a loop again each time. So only the last may, once all is inlined.
//
//   for (k = first; k < end; k++) ...   ->   four iterations at a time, which ptxas may double
//   for (k = 0; k < 8; k++) ...         ->   no loop, so that a local array can stay in registers
#include "passes/ir.h"
#include "passes/pipeline.h"

static void allow_partial_unrolling(const char *is_allowed) {
  ir_set_option("unroll-runtime", is_allowed);
  ir_set_option("unroll-allow-partial", is_allowed);
}

void pass_rolled_loops(LLVMModuleRef module) { allow_partial_unrolling("false"); }

// The thresholds count the instructions of the unrolled loop.
void pass_unrolling(LLVMModuleRef module) {
  allow_partial_unrolling("true");
  ir_suggest_option("unroll-max-count", "4");
  ir_suggest_option("unroll-partial-threshold", "400");
  ir_suggest_option("unroll-threshold", "2000");
}
