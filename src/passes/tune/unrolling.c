// Tells LLVM's optimizer to unroll as nvcc does. It runs three times over device code, and would
// unroll a loop again each time. So only the last may, once all is inlined, and only inner loops.
//
//   for (k = first; k < end; k++) ...   ->   four iterations at a time, which ptxas may double
//   for (k = 0; k < 8; k++) ...         ->   no loop, so that a local array can stay in registers
#include "passes/ir.h"
#include "passes/pipeline.h"
#include "passes/tune/tune_bridge.h"

// Of a function, in instructions. Each variant grows too, and ptxas takes a second for about 2000.
enum { MOST_GROWTH = 8000 };

static void allow_partial_unrolling(const char *is_allowed) {
  ir_set_option("unroll-runtime", is_allowed);
  ir_set_option("unroll-allow-partial", is_allowed);
}

// The vectorizer would pack short numbers into words, only to take them apart again.
void pass_rolled_loops(LLVMModuleRef module) {
  allow_partial_unrolling("false");
  ir_suggest_option("force-vector-width", "1");
}

// The thresholds count the instructions of the unrolled loop.
void pass_unrolling(LLVMModuleRef module) {
  allow_partial_unrolling("true");
  ir_suggest_option("unroll-max-count", string_format("%d", UNROLLED_COPIES));
  ir_suggest_option("unroll-remainder", "true");
  ir_suggest_option("unroll-partial-threshold", "400");
  ir_suggest_option("unroll-threshold", string_format("%d", LARGEST_UNROLLED_LOOP));
  EACH_FUNCTION (function, module) {
    if (LLVMIsDeclaration(function)) continue;
    ir_bound_unrolling(function, MOST_GROWTH);
    ir_keep_outer_loops_rolled(function);
  }
}
