// What the libraries in this folder share. A copy of each function that a source file uses goes
// into that file, and the link keeps one. So a variable that holds state must not be static.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// The program may have its own.
#define OVERRIDABLE __attribute__((weak))

typedef unsigned __int128 Uint128;

static inline double power_of_two(int exponent) {
  return __builtin_bit_cast(double, (uint64_t)(exponent + 1023) << 52);
}
