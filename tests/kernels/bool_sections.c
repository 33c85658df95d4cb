// Reductions of sections of arrays of bool.
// RUN: %cc -O2 %s -o %t && %run %t
// RUN: %cc -O0 %s -o %t.0 && %run %t.0
#include "check.h"

#include <stdbool.h>

int main(void) {
  for (int is_offloaded = 0; is_offloaded < 2; is_offloaded++) {
    bool any[3] = {0}, all[3] = {1, 1, 1}, odd[3] = {0}, some[3] = {0};
#pragma omp target parallel for if (target : is_offloaded) num_threads(3)                          \
    reduction(|| : any[0 : 3]) reduction(&& : all[0 : 3]) reduction(^ : odd[0 : 3])                \
    reduction(| : some[0 : 3])
    for (int i = 0; i < 9; i++) {
      any[i % 3] = any[i % 3] || i == 4;
      all[i % 3] = all[i % 3] && i != 8;
      odd[i % 3] ^= i < 4;
      some[i % 3] |= i == 3 || i == 6;
    }
    CHECK(!any[0] && any[1] && !any[2]);
    CHECK(all[0] && all[1] && !all[2]);
    CHECK(!odd[0] && odd[1] && odd[2]);
    CHECK(some[0] && !some[1] && !some[2]);
  }
  return verdict();
}
