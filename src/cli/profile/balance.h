// Whether ranks lose time by sharing a kernel's work unevenly.
#pragma once

#include "cli/profile/merge.h"

// What the job could gain if the kernel's slowest rank took as long as the mean one; 0 if that is
// not worth the trouble.
uint64_t balance_time_at_stake(const MergedRow *kernel, const Merged *merged);
