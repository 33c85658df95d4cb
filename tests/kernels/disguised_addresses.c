// Other threads reach a local whose address went through arithmetic, or was copied byte by byte.
// RUN: %cc %s -o %t && %run %t
// RUN: %cc -O2 %s -o %t && %run %t
#include "check.h"

#include <stdint.h>

static void rounded_up(void) {
  int sum = 0;
#pragma omp target teams num_teams(1) thread_limit(32) map(sum)
  {
    char raw[512];
    int *aligned = (int *)(((uintptr_t)raw + 63) / 64 * 64);
#pragma omp parallel for
    for (int i = 0; i < 64; i++) aligned[i] = i;
    for (int i = 0; i < 64; i++) sum += aligned[i];
  }
  CHECK_EQUAL(sum, 63 * 64 / 2);
}

static void swap(char *a, char *b, size_t size) {
  for (size_t i = 0; i < size; i++) {
    char byte = a[i];
    a[i] = b[i], b[i] = byte;
  }
}

static void swapped_by_bytes(void) {
  int sum = 0;
#pragma omp target map(sum)
  {
    int a[32], b[32], *now = a, *next = b;
    for (int i = 0; i < 32; i++) a[i] = 1, b[i] = 0;
    for (int step = 0; step < 3; step++) {
#pragma omp parallel for
      for (int i = 0; i < 32; i++) next[i] = now[i] + now[(i + 1) % 32];
      swap((char *)&now, (char *)&next, sizeof now);
    }
    for (int i = 0; i < 32; i++) sum += now[i];
  }
  CHECK_EQUAL(sum, 32 * 8);
}

int main(void) {
  rounded_up();
  swapped_by_bytes();
  return verdict();
}
