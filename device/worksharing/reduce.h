// The steps of a reduction among a team's threads: see reduce.c.
#pragma once

#include "device/primitives.h"

// Fetches the values of the lane `distance` above, and uses them as `how` says.
typedef void Shuffle(void *list, int16_t lane, int16_t distance, int16_t how);
enum { ALL_COMBINE = 0, LOWER_COMBINE_AND_OTHERS_COPY = 1 };
// Moves the values of each warp's first lane to the thread with the warp's number. It has barriers.
typedef void Gather(void *list, int32_t warps);

// One value's part of each.
void __ferry_shuffle_value(void *other, const void *own, size_t size, int16_t distance);
void __ferry_gather_value(void *value, size_t size, int32_t warps);

// Folds the values of the team's first `count` threads into thread 0. The whole team calls it.
void fold_threads(void *list, Shuffle *shuffle, Gather *gather, uint32_t count);
