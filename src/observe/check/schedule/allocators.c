#include "observe/check/schedule/allocators.h"

#include "observe/check/races/places.h"

static void *added(void *block, size_t size) {
  if (block && present_is_caller()) places_add_block(extent_of((uintptr_t)block, size));
  return block;
}

static void *removed(void *block) {
  if (present_is_caller()) places_remove_block((uintptr_t)block);
  return block;
}

// libomp lacks those for a contention group, a team and a thread, and would say so at each call.
static uintptr_t served(uintptr_t allocator) {
  enum { DEFAULT = 1, FIRST_LOCAL = 6, LAST_LOCAL = 8 };
  return allocator >= FIRST_LOCAL && allocator <= LAST_LOCAL ? DEFAULT : allocator;
}

static void *allocate(size_t size, uintptr_t allocator) {
  return added(omp_alloc(size, served(allocator)), size);
}

static void *allocate_aligned(size_t alignment, size_t size, uintptr_t allocator) {
  return added(omp_aligned_alloc(alignment, size, served(allocator)), size);
}

static void *allocate_zeros(size_t count, size_t size, uintptr_t allocator) {
  return added(omp_calloc(count, size, served(allocator)), count * size);
}

static void *allocate_aligned_zeros(size_t alignment, size_t count, size_t size,
                                    uintptr_t allocator) {
  return added(omp_aligned_calloc(alignment, count, size, served(allocator)), count * size);
}

static void *reallocate(void *block, size_t size, uintptr_t allocator, uintptr_t old_allocator) {
  return added(omp_realloc(removed(block), size, served(allocator), served(old_allocator)), size);
}

static void release(void *block, uintptr_t allocator) {
  omp_free(removed(block), served(allocator));
}

// Those of the allocate directive and clause.

static void *allocate_variable(int32_t thread, size_t size, uintptr_t allocator) {
  return allocate(size, allocator);
}

static void *allocate_aligned_variable(int32_t thread, size_t alignment, size_t size,
                                       uintptr_t allocator) {
  return allocate_aligned(alignment, size, allocator);
}

static void release_variable(int32_t thread, void *block, uintptr_t allocator) {
  release(block, allocator);
}

const CpuImport allocators_imports[] = {
    CPU_IMPORT(omp_alloc, allocate),
    CPU_IMPORT(omp_aligned_alloc, allocate_aligned),
    CPU_IMPORT(omp_calloc, allocate_zeros),
    CPU_IMPORT(omp_aligned_calloc, allocate_aligned_zeros),
    CPU_IMPORT(omp_realloc, reallocate),
    CPU_IMPORT(omp_free, release),
    CPU_IMPORT(__kmpc_alloc, allocate_variable),
    CPU_IMPORT(__kmpc_aligned_alloc, allocate_aligned_variable),
    CPU_IMPORT(__kmpc_free, release_variable),
    {0},
};
