// A kernel that would hang or fault on a GPU gives one message, which names it and the remedy.
// RUN: %cc -O1 %s -o %t && env FERRY_SIM_PATIENCE=1 LIBOMPTARGET_HEAP_SIZE=8M %run %t
// RUN: env LIBOMPTARGET_STACK_SIZE=256K %run %t recurses_deeply
// RUN: %run %t fills_the_heap
#include "Inputs/lanes.h"
#include "check.h"

#include <ompx.h>

static void traps(void) {
#pragma omp target teams ompx_bare num_teams(3, 2) thread_limit(40)
  if (ompx_block_id_x() == 2 && ompx_block_id_y() == 1 && ompx_thread_id_x() == 35)
    __builtin_trap();
}

static void writes_to_nowhere(void) {
  volatile long address = 0x1230;
#pragma omp target
  *(int *)address = 1;
}

static int depth_of(int levels) {
  volatile char frame[500];
  frame[levels] = 1;
  return levels ? depth_of(levels - 1) + frame[levels] : 0;
}

static void recurses_deeply(void) {
  int levels = 400;
#pragma omp target map(levels)
  levels = depth_of(levels);
  CHECK_EQUAL(levels, 400);
}

static void fills_the_heap(void) {
  struct {
    char *volatile memory;
  } kept;
#pragma omp target map(from : kept)
  {
    kept.memory = malloc(200 << 20);
    *kept.memory = 1;
  }
}

// One thread skips the barrier of a team that is only part of its block.
static void misses_a_barrier(void) {
  int marks[45];
#pragma omp target teams num_teams(1) thread_limit(128) map(from : marks)
  {
#pragma omp parallel num_threads(45)
    if (omp_get_thread_num() != 40) {
#pragma omp barrier
      marks[omp_get_thread_num()] = 1;
    }
    marks[0] += marks[1] + omp_get_thread_limit();
  }
}

// NVIDIA's shuffles wait for the lanes that they name.
static void misses_a_shuffle(void) {
  int value = 1;
#pragma omp target teams ompx_bare num_teams(1) thread_limit(64) map(value)
  {
    if (ompx_thread_id_x() < 5) value = ompx_shfl_down_sync_i(~0ul, value, 1, 32);
    ompx_sync_block_acq_rel();
    if (ompx_thread_id_x() == 9) value++;
  }
}

static void frees_twice(void) {
  struct {
    void *volatile memory;
  } kept;
#pragma omp target map(from : kept)
  {
    kept.memory = malloc(8);
    free(kept.memory);
    free(kept.memory); // NOLINT(clang-analyzer-unix.Malloc)
  }
}

int main(int argc, char **argv) {
  CHECK_ABORTS(traps, "kernel in traps|failures.c:11|team (2, 1, 0), thread 35|trapped");
  CHECK_ABORTS(writes_to_nowhere, "kernel in writes_to_nowhere|invalid address 0x1230|mapped");
  CHECK_ABORTS(recurses_deeply, "kernel in recurses_deeply|stack|LIBOMPTARGET_STACK_SIZE");
  CHECK_ABORTS(fills_the_heap, "kernel in fills_the_heap|LIBOMPTARGET_HEAP_SIZE");
  CHECK_ABORTS(misses_a_barrier, "kernel in misses_a_barrier|deadlock|threads 0-39 spinning; "
                                 "thread 40 waiting at barrier 0");
  if (is_sim64()) return verdict();
  CHECK_ABORTS(misses_a_shuffle,
               "kernel in misses_a_shuffle|deadlock|team 0|threads 0-4 waiting in "
               "a warp operation|threads 5-63 waiting at barrier 0");
  CHECK_ABORTS(frees_twice, "kernel in frees_twice|only once");
  return verdict();
}
