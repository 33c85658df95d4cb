// An intrinsic that names its rounding keeps it, under fast math too.
// RUN: %cxx -O2 -ffast-math %grid-language %s -o %t && %run %t
#include "grid_check.h"

// What a sum loses, as in Kahan's summation; a product that must not be fused; a quotient that a
// reciprocal would round twice.
#define ROUND(letter, x)                                                                           \
  x[0] = __##letter##sub_rn(x[1], __##letter##sub_rn(__##letter##add_rn(x[0], x[1]), x[0]));       \
  x[2] = __##letter##add_rn(__##letter##mul_rn(x[2], x[2]), x[3]);                                 \
  x[4] = __##letter##div_rn(x[4], 3)

__global__ void round_both(float *narrow, double *wide) {
  ROUND(f, narrow);
  ROUND(d, wide);
#ifndef __HIP__
  narrow[5] = __fadd_ru(narrow[1], 1e-20f) - __fsub_rz(narrow[1], 1e-20f);
#endif
}

int main() {
  float *narrow = managed<float>(6), narrow_in[] = {1e8f, 1, 1 + 0x1p-12f, -(1 + 0x1p-11f), 5};
  double *wide = managed<double>(5), wide_in[] = {1e17, 1, 1 + 0x1p-27, -(1 + 0x1p-26), 5};
  OK(cudaMemcpy(narrow, narrow_in, sizeof narrow_in, cudaMemcpyDefault));
  OK(cudaMemcpy(wide, wide_in, sizeof wide_in, cudaMemcpyDefault));
  round_both<<<1, 1>>>(narrow, wide);
  OK(cudaDeviceSynchronize());
  EXPECT(narrow[0] == 1 && narrow[2] == 0 && narrow[4] == 0x1.aaaaaap0f);
  EXPECT(wide[0] == 1 && wide[2] == 0 && wide[4] == 0x1.aaaaaaaaaaaabp0);
#ifndef __HIP__
  EXPECT(narrow[5] == 0x3p-24f);
#endif
  return failures;
}
