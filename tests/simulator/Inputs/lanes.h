#pragma once

// Which simulator the default device is, by what its code was compiled for.
static inline int is_sim64(void) {
  int is_amd = 0;
#pragma omp target map(is_amd)
  {
#ifdef __AMDGCN__
    is_amd = 1;
#else
    is_amd = 0;
#endif
  }
  return is_amd;
}
