// Shuffles with a fixed pattern, which the optimizer may turn into AMD's special instructions, and
// those instructions themselves.
// REQUIRES: sim64
// RUN: %cc -O2 %s -o %t && %run %t
#include "check.h"

enum { WAVE = 64, OLD = 1000 };

#pragma omp begin declare target
static int wrong_patterns(int lane) {
#ifdef __AMDGCN__
#define SWIZZLE(pattern) __builtin_amdgcn_ds_swizzle(lane, pattern)
#define DPP(...) __builtin_amdgcn_update_dpp(OLD, lane, __VA_ARGS__)
  int wrong = SWIZZLE(0x101f) != (lane ^ 4);
  wrong += SWIZZLE(0x0078) != ((lane & ~7) | 3);
  wrong += SWIZZLE(0x801b) != (lane ^ 3);
  wrong += DPP(0xb1, 15, 15, 0) != (lane ^ 1);
  wrong += DPP(0x103, 15, 15, 0) != (lane % 16 < 13 ? lane + 3 : OLD);
  wrong += DPP(0x112, 15, 15, 1) != (lane % 16 >= 2 ? lane - 2 : 0);
  wrong += DPP(0x140, 1, 2, 1) != (lane >= 4 && lane < 8 ? 15 - lane : OLD);

  // The optimizer must see where the lane's number comes from.
  const unsigned own = __builtin_amdgcn_mbcnt_hi(~0u, __builtin_amdgcn_mbcnt_lo(~0u, 0));
#define FETCH(source) (__builtin_amdgcn_ds_bpermute((int)(source) * 4, lane) != (int)(source))
  wrong += FETCH(own ^ 1) + FETCH(own ^ 7) + FETCH(own ^ 15) + FETCH(own ^ 16) + FETCH(own | 3);
  wrong += FETCH((own & 32) | ((own + 5) & 31)) + FETCH((own & 32) | ((own - 3) & 31));
  wrong += FETCH((own & 48) | ((own + 5) & 15)) + FETCH((own + 1) & 63) + FETCH((own - 1) & 63);
  return wrong;
#else
  return 1;
#endif
}
#pragma omp end declare target

int main(void) {
  int wrong[WAVE];
  for (int lane = 0; lane < WAVE; lane++) wrong[lane] = -1;
#pragma omp target parallel num_threads(WAVE) map(wrong)
  wrong[omp_get_thread_num()] = wrong_patterns(omp_get_thread_num());
  for (int lane = 0; lane < WAVE; lane++) CHECK_EQUAL(wrong[lane], 0);
  return verdict();
}
