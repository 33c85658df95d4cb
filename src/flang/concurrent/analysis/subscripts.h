// Proves from their subscripts that two iterations of a DO CONCURRENT use different elements.
#pragma once

#include "flang/concurrent/analysis/accesses.h"
#include "flang/concurrent/analysis/values.h"

// Whether what one iteration reaches by `first` lies apart from what any other reaches by `second`.
// They are paths from one variable, and may be the same.
bool subscripts_keep_apart(LoopValues *values, const Path *first, const Path *second);
