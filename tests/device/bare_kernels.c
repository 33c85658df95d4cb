// Bare kernels on three dimensions, ompx.h, and dynamic shared memory.
// RUN: %cc -O3 %s -o %t && %run env LIBOMPTARGET_SHARED_MEMORY_SIZE=256 %t
// RUN: %cc -O0 %s -o %t.0 && %run env LIBOMPTARGET_SHARED_MEMORY_SIZE=256 %t.0
#include "check.h"

#include <ompx.h>

// clang 19 takes one dimension only.
#if __clang_major__ > 19
enum { BLOCKS = 2 * 3 * 4, THREADS = 5 * 3 * 3, BLOCK_DEPTH = 3 };
#define GRID num_teams(2, 3, 4) thread_limit(5, 3, 3)
#else
enum { BLOCKS = 24, THREADS = 45, BLOCK_DEPTH = 1 };
#define GRID num_teams(BLOCKS) thread_limit(THREADS)
#endif

static void three_dimensions(void) {
  int seen[BLOCKS][THREADS] = {0};
#pragma omp target teams ompx_bare GRID map(seen)
  {
    int block = 0, thread = 0;
    for (int d = 2; d >= 0; d--) {
      block = block * ompx_grid_dim(d) + ompx_block_id(d);
      thread = thread * ompx_block_dim(d) + ompx_thread_id(d);
    }
    seen[block][thread] += ompx_block_dim_z();
  }
  for (int b = 0; b < BLOCKS; b++)
    for (int t = 0; t < THREADS; t++) CHECK_EQUAL(seen[b][t], BLOCK_DEPTH);
}

// Reverses the block's numbers through the far end of `size` bytes.
static void through_shared_memory(int blocks, int threads, int size) {
  int wrong = 0;
#pragma omp target teams ompx_bare num_teams(blocks) thread_limit(threads)                         \
    ompx_dyn_cgroup_mem(size) map(wrong)
  {
    int *end = (int *)llvm_omp_target_dynamic_shared_alloc() + size / sizeof(int);
    int me = ompx_thread_id_x(), block = ompx_block_id_x();
    end[me - threads] = block + me;
    ompx_sync_block_acq_rel();
    int other = end[-1 - me];
    ompx_sync_block(ompx_seq_cst);
    end[me - threads] = other;
    ompx_sync_block_divergent(ompx_acq_rel);
    if (end[-1 - me] != block + me) wrong = 1;
  }
  CHECK_EQUAL(wrong, 0);
}

static void size_from_the_environment(void) {
  int sum = 0;
#pragma omp target parallel num_threads(64) reduction(+ : sum)
  {
    int *shared = llvm_omp_target_dynamic_shared_alloc(), me = omp_get_thread_num();
    shared[me] = me;
#pragma omp barrier
    sum += shared[63 - me] == 63 - me;
  }
  CHECK_EQUAL(sum, 64);
}

// The first 24 lanes take part, in segments of 8. A lane at a segment's end keeps its own value.
static void ballots_and_shuffles(void) {
  int wrong = 0;
#pragma omp target teams ompx_bare num_teams(2) thread_limit(45) map(wrong)
  {
    const unsigned long lanes = 0xffffff;
    int me = ompx_thread_id_x(), from = me % 8 < 5 ? me + 3 : me;
    if (me < 24) {
      int right = ompx_ballot_sync(lanes, me % 4 == 1) == 0x222222;
      right &= ompx_shfl_down_sync_i(lanes, -me, 3, 8) == -from;
      right &= ompx_shfl_down_sync_f(lanes, me + 0.5F, 3, 8) == from + 0.5F;
      right &= ompx_shfl_down_sync_l(lanes, me * 0x100000001L, 3, 8) == from * 0x100000001L;
      right &= ompx_shfl_down_sync_d(lanes, me + 0.1, 3, 8) == from + 0.1;
      if (!right) wrong = 1;
    }
  }
  CHECK_EQUAL(wrong, 0);
}

// A mask of all ones names a whole warp of either width.
static void whole_warps(void) {
  unsigned long ballots[64];
#pragma omp target teams ompx_bare num_teams(1) thread_limit(64) map(from : ballots)
  ballots[ompx_thread_id_x()] = ompx_ballot_sync(~0UL, ompx_thread_id_x() % 32 == 31);
  CHECK(ballots[0] == 1UL << 31 || ballots[0] == (1UL << 31 | 1UL << 63));
  CHECK(ballots[63] == ballots[0]);
}

int main(void) {
  three_dimensions();
  const int sizes[] = {1, 31, 33, 45, 1024};
  for (int k = 0; k < 5; k++) through_shared_memory(1, sizes[k], 4 * sizes[k]);
  through_shared_memory(1500, 3, 12);
  through_shared_memory(2, 45, 60 << 10);
  size_from_the_environment();
  ballots_and_shuffles();
  whole_warps();
  return verdict();
}
