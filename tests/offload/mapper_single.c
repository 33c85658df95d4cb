// Maps one struct through a mapper (-DCONTROL: explicit clauses) in two kernels in a row.
// Right: each kernel sees the host's current tag and nothing stays mapped; exit 0.
// RUN: %cc -O2 %s -o %t && %run env OMP_TARGET_OFFLOAD=mandatory %t
#include <omp.h>
#include <stdio.h>
typedef struct {
  int tag, *data;
} Box;
#ifndef CONTROL
#pragma omp declare mapper(Box b) map(b, b.data[0 : 4])
#endif
int main(void) {
  int store[4] = {0}, bad = 0;
  Box box = {0, store};
  for (int pass = 1; pass <= 2; pass++) {
    int got = -1;
    box.tag = pass;
#ifdef CONTROL
#pragma omp target map(tofrom : box, box.data[0 : 4]) map(from : got)
#else
#pragma omp target map(tofrom : box) map(from : got)
#endif
    got = box.tag;
    int left = omp_target_is_present(&box, 0);
    printf("pass %d: got %d, still mapped %d\n", pass, got, left);
    bad += got != pass || left;
  }
  return bad != 0;
}
