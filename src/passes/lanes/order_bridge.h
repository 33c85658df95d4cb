// Whether the iterations of a `simd` loop may run in any order. OpenMP lets one count on what an
// earlier one does higher up in the body, as in `a[i] = a[i + 1]`, and lanes do not keep in step.
#pragma once

#include "passes/lanes/distinct.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolution.h>

// They may if it has a value, and those parameters point at different mappings.
std::optional<DistinctParameters> terms_for_any_order(llvm::ScalarEvolution &evolution,
                                                      const llvm::Loop &loop);
