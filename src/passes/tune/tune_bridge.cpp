#include "passes/tune/tune_bridge.h"

#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

using namespace llvm;

namespace {

// LLVM warns if it cannot obey a count, as in a loop with a barrier.
void keep_loop(Loop &loop) {
  bool can_be_counted = loop.isInnermost();
  for (BasicBlock *block : loop.blocks())
    for (Instruction &instruction : *block)
      if (auto *call = dyn_cast<CallBase>(&instruction)) can_be_counted &= !call->isConvergent();
  if (can_be_counted)
    addStringMetadataToLoop(&loop, "llvm.loop.unroll.count", UNROLLED_COPIES);
  else
    loop.setLoopAlreadyUnrolled();
}

// Takes from `room` what the loop and those inside it will grow by.
void fit_loop(ScalarEvolution &evolution, Loop &loop, uint64_t &room) {
  const uint64_t room_before = room;
  for (Loop *inner : loop) fit_loop(evolution, *inner, room);
  uint64_t body = room_before - room;
  for (BasicBlock *block : loop.blocks()) body += block->size();
  const uint64_t length = evolution.getSmallConstantTripCount(&loop);
  // Many instructions count for nothing against LLVM's threshold.
  if (length <= UNROLLED_COPIES || length * body > uint64_t{2} * LARGEST_UNROLLED_LOOP ||
      hasUnrollTransformation(&loop) != TM_Unspecified)
    return;
  const uint64_t growth = (length - 1) * body;
  if (growth <= room)
    room -= growth;
  else
    keep_loop(loop);
}

} // namespace

void ir_keep_outer_loops_rolled(LLVMValueRef function) {
  const DominatorTree dominators(*unwrap<Function>(function));
  const LoopInfo loops(dominators);
  for (Loop *loop : loops.getLoopsInPreorder())
    if (!loop->isInnermost() && hasUnrollTransformation(loop) == TM_Unspecified)
      addStringMetadataToLoop(loop, "llvm.loop.unroll.runtime.disable", 1);
}

void ir_bound_unrolling(LLVMValueRef function, uint64_t room) {
  Function &code = *unwrap<Function>(function);
  DominatorTree dominators(code);
  LoopInfo loops(dominators);
  const TargetLibraryInfoImpl library_facts(Triple(code.getParent()->getTargetTriple()));
  TargetLibraryInfo library(library_facts);
  AssumptionCache assumptions(code);
  ScalarEvolution evolution(code, library, assumptions, dominators, loops);
  for (Loop *loop : reverse(loops)) fit_loop(evolution, *loop, room);
}
