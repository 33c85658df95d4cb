// malloc, the OpenMP allocators, and shared variables that overflow to the heap.
// RUN: %cc -O3 %s -o %t && %run env LIBOMPTARGET_HEAP_SIZE=16M %t
// RUN: %cc -O0 %s -o %t.0 && %run env LIBOMPTARGET_HEAP_SIZE=16M %t.0
#include <stdint.h>

typedef struct {
  int *published[2];
} Team;

#pragma omp requires dynamic_allocators

#include "teams.h"

#pragma omp declare target
static int is_aligned(const void *memory, uintptr_t alignment) {
  return memory && (uintptr_t)memory % alignment == 0;
}

static void allocators(int me) {
  int *numbers = omp_aligned_calloc(64, 3, sizeof *numbers, omp_low_lat_mem_alloc);
  EXPECT(is_aligned(numbers, 64) && numbers[0] == 0 && numbers[2] == 0);
  numbers[2] = me;
  numbers = omp_realloc(numbers, 40 * sizeof *numbers, omp_null_allocator, omp_null_allocator);
  EXPECT(numbers[2] == me);
  omp_free(numbers, omp_null_allocator);

  omp_alloctrait_t trait = {omp_atk_alignment, 128};
  omp_allocator_handle_t aligned = omp_init_allocator(omp_default_mem_space, 1, &trait);
  EXPECT(omp_get_default_allocator() == omp_default_mem_alloc);
  omp_set_default_allocator(aligned);
  void *memory = omp_alloc(1, omp_null_allocator);
  EXPECT(is_aligned(memory, 128) && omp_get_default_allocator() == aligned);
  omp_free(memory, aligned);
  omp_destroy_allocator(aligned);
  EXPECT(!omp_alloc(0, omp_default_mem_alloc) && !omp_calloc(SIZE_MAX, 2, omp_default_mem_alloc));
}

// Each thread's array is too large for its part of the stack in shared memory.
static void neighbour_reads_local(Team *team, int me, int size) {
  int local[40];
  local[39] = me + 100;
  if (me == size - 1) team->published[0] = local;
  if (me == 0) team->published[1] = local;
#pragma omp barrier
  EXPECT(team->published[0][39] == size + 99 && team->published[1][39] == 100);
#pragma omp barrier
}

static void in_team(Team *team, int me, int size) {
  allocators(me);
  neighbour_reads_local(team, me, size);
}

enum { DEPTH = 4 };

static int workers_read_frames(int depth) {
  int frame[100], sum = 0;
#pragma omp parallel for
  for (int i = 0; i < 100; i++) frame[i] = depth + 1;
  if (depth) sum = workers_read_frames(depth - 1);
#pragma omp parallel for reduction(+ : sum)
  for (int i = 0; i < 100; i++) sum += frame[i];
  return sum;
}

static void pools(void) {
  omp_alloctrait_t traits[] = {{omp_atk_pool_size, 1000}, {omp_atk_fallback, omp_atv_null_fb}};
  omp_allocator_handle_t pool = omp_init_allocator(omp_default_mem_space, 2, traits);
  void *first = omp_alloc(600, pool);
  EXPECT(first && !omp_alloc(600, pool));
  omp_free(first, omp_null_allocator);
  EXPECT((first = omp_alloc(1000, pool)));
  omp_free(first, pool);
  omp_destroy_allocator(pool);

  pool = omp_init_allocator(omp_default_mem_space, 1, traits);
  EXPECT((first = omp_alloc(2000, pool)));
  omp_free(first, pool);
  omp_destroy_allocator(pool);
}
#pragma omp end declare target

// In all they take many times the heap, and more at once than NVIDIA's default.
static void freed_memory_is_reused(void) {
#pragma omp target
  for (int round = 0; round < 12; round++) {
    char *volatile block = malloc(10 << 20);
    EXPECT(block);
    if (block) block[(10 << 20) - 1] = 1;
    free(block);
  }
  check_expectations("a loop of malloc", 1, 1);
}

int main(void) {
  run_at_awkward_sizes();
#pragma omp target teams num_teams(3)
  {
    EXPECT(workers_read_frames(DEPTH) == 50 * (DEPTH + 1) * (DEPTH + 2));
    pools();
  }
  check_expectations("serial code", 3, 1);
  freed_memory_is_reused();
  return verdict();
}
