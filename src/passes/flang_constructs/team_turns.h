// What flang's plugin leaves for this pass: see src/flang/builder.
#pragma once

// Metadata on a reduction of values among the teams, of which each thread may still have its own.
#define UNFOLDED_MARK "ferry.unfolded"

#define ARRAY_FOLD "__ferry_fold_array"
#define ARRAY_UNDER_LOCKS "__ferry_combine_array_under_locks"
