// Spin locks, which exclude every thread of the device. A lock is a word that is 0 or names its
// holder. They need no context, so bare kernels can use them.
#pragma once

#include "device/primitives.h"

// Where lanes run in lockstep, waiting for a lane of the same warp ends the kernel with an error.
void lock_take(uint32_t *lock);
void lock_release(uint32_t *lock);
