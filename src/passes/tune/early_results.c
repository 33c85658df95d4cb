// Stops LLVM from moving arithmetic down to the block that uses its result. The loads that feed it
// stay where they are, and their values then fill the registers.
//
//   a = sin(x); b = sin(y); ...; use(a, b)   ->   the polynomial of `a` stays before that of `b`
#include "passes/ir.h"
#include "passes/pipeline.h"

void pass_early_results(LLVMModuleRef module) {
  ir_suggest_option("instcombine-code-sinking", "false");
  ir_suggest_option("disable-machine-sink", "true");
}
