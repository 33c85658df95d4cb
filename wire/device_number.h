// The device numbers below 0 that compiled code gives the host runtime.
#pragma once

#include <stdint.h>

enum {
  // OpenMP's own, in routines and as the default device.
  INITIAL_DEVICE = -1,
  INVALID_DEVICE = -2,

  // Compilers pass -1 for a construct that has no device clause. So Ferry turns a clause's
  // omp_initial_device into the second.
  CLAUSE_ABSENT = -1,
  CLAUSE_INITIAL_DEVICE = INT32_MIN,
};
