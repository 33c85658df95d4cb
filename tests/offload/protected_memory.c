// Memory that the program has protected itself cannot take a copy back, and the message says so.
// RUN: %cc -O2 %s -o %t && %run %t
// RUN: not --crash %run %t both-ways 2>&1 | FileCheck %s
#include "check.h"

#include <sys/mman.h>

int main(int argc, char **argv) {
  int *table = mmap(NULL, 4096, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0), got = -1;
#pragma omp target map(to : table[0 : 4]) map(got)
  got = table[1];
  CHECK_EQUAL(got, 0);
  if (argc == 1) return verdict();
  // CHECK: ferry: error: {{.*}}[[@LINE+1]]{{.*}}table{{.*}} write-protected memory. Name it in a map(to:)
#pragma omp target map(table[0 : 4], got)
  got = table[1];
}
