// A routine that finds no memory returns NULL, and work goes on. A construct says what did not fit.
// RUN: %cc -O2 %s -o %t && %run %t
#include "check.h"

#include <stdint.h>

static const size_t terabyte = (size_t)1 << 40;

static void map_too_much(void) {
  static char start[1];
  char *huge = start; // never read, since map(alloc) copies nothing
#pragma omp target enter data map(alloc : huge[0 : terabyte])
}

int main(int argc, char **argv) {
  CHECK_ABORTS(map_too_much, "'huge[0:terabyte]'|1.0 TiB|out of memory");
  CHECK(!omp_target_alloc(terabyte, 0));
  CHECK(!omp_target_alloc(SIZE_MAX, 0));
  return verdict();
}
