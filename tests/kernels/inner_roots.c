// A float's square root and its reciprocal are correctly rounded in an inner loop too. With an
// argument, every float is tried.
// RUN: %cc -O2 %s -lm -o %t && %run %t
#include "check.h"

#include <math.h>
#include <stdint.h>

#pragma omp begin declare target
static float from_bits(uint32_t bits) {
  float value;
  memcpy(&value, &bits, sizeof value);
  return value;
}

// Any NaN stands for all.
static uint32_t to_bits(float value) {
  uint32_t bits;
  memcpy(&bits, &value, sizeof bits);
  return value == value ? bits : 0x7fffffff;
}

static uint64_t mix(float root, float reciprocal) {
  return (uint64_t)to_bits(root) << 32 | to_bits(reciprocal);
}

// A double has more than twice the digits, so rounding its result again is right.
__attribute__((noinline, optnone)) static uint64_t expected(float x) {
  float root = (float)sqrt((double)x);
  return mix(root, (float)(1.0 / root));
}
#pragma omp end declare target

// Each run has neighbouring floats, and there is one at each end of every binade.
int main(int argc, char **argv) {
  const uint32_t length = argc > 1 ? 256 : 6, gap = argc > 1 ? length : 1 << 22;
  long wrong = 0;
#pragma omp target teams distribute parallel for reduction(+ : wrong)
  for (long start = 0; start < 1L << 32; start += gap) {
    uint32_t first = (uint32_t)start - length / 2;
    uint64_t got = 0, want = 0;
    for (uint32_t k = 0; k < length; k++) {
      float root = __builtin_sqrtf(from_bits(first + k));
      got = got * 31 + mix(root, 1 / root);
    }
    for (uint32_t k = 0; k < length; k++) want = want * 31 + expected(from_bits(first + k));
    wrong += got != want;
  }
  CHECK_EQUAL(wrong, 0);
  return verdict();
}
