#include "passes/tune/tune_bridge.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

using namespace llvm;

void ir_keep_outer_loops_rolled(LLVMValueRef function) {
  const DominatorTree dominators(*unwrap<Function>(function));
  const LoopInfo loops(dominators);
  for (Loop *loop : loops.getLoopsInPreorder())
    if (!loop->isInnermost() && hasUnrollTransformation(loop) == TM_Unspecified)
      addStringMetadataToLoop(loop, "llvm.loop.unroll.runtime.disable", 1);
}
