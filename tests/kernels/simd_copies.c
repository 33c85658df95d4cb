// The lanes of a simd loop act as if each had its own private and reduction arrays.
// RUN: %cc -O2 -Wno-pass-failed %s -o %t && %run %t
#include "check.h"

enum { N = 1000, BINS = 3 };

int main(int argc, char **argv) {
  int values[N], bins[BINS] = {0}, picked[N];
  for (int i = 0; i < N; i++) values[i] = i / 500 * argc;
#pragma omp target simd reduction(+ : bins) simdlen(4) map(to : values) map(bins)
  for (int i = 0; i < N; i++) bins[values[i]]++;
#pragma omp target simd simdlen(4) map(to : values) map(from : picked)
  for (int i = 0; i < N; i++) {
    int own[BINS];
    own[values[i]] = i;
    own[2 * argc] = -1;
    picked[i] = own[values[i] * argc];
  }
  CHECK(bins[0] == 500 && bins[1] == 500 && bins[2] == 0);
  for (int i = 0; i < N; i++) CHECK_EQUAL(picked[i], i);
  return verdict();
}
