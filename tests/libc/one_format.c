// The optimizer knows much more about the C library when a program has a single format.
// RUN: %cc -O2 %s -o %t && %run %t
#include "check.h"

int main(void) {
  char text[32];
#pragma omp target map(from : text)
  snprintf(text, sizeof text, "<%d%s%ld", omp_is_initial_device() + 4, "-", 1L << 40);
  CHECK(strcmp(text, "<4-1099511627776") == 0);
  return verdict();
}
