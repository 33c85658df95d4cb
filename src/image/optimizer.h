// How LLVM's OpenMPOpt is set whenever it sees GPU code: in compiling, linking and at run time.
#pragma once

// It would answer the question for the block's size, which device/loops.c needs to hear. Rounds
// beyond 96 seldom find anything, and can take most of a link's time.
//
// -openmp-opt-shared-limit is not safe to add: threads then get one copy each of what they share.
#define GPU_OPTIMIZER_OPTIONS "-openmp-opt-disable-folding", "-openmp-opt-max-iterations=96"
