// Memory that the program has protected itself cannot take a copy back, and the message says so.
// RUN: %cc -O2 %s -o %t && %run %t
#include "check.h"

#include <sys/mman.h>

static int *protected_zeros(void) {
  return mmap(NULL, 4096, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
}

static void both_ways(void) {
  int *table = protected_zeros(), got = -1;
#pragma omp target map(table[0 : 4], got)
  got = table[1];
}

int main(int argc, char **argv) {
  CHECK_ABORTS(both_ways, "protected_memory.c:13|table|write-protected memory|map(to:)");
  int *table = protected_zeros(), got = -1;
#pragma omp target map(to : table[0 : 4]) map(got)
  got = table[1];
  CHECK_EQUAL(got, 0);
  return verdict();
}
