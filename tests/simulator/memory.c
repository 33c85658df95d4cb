// An access that a GPU cannot make is reported with its line, and those that it can make work.
// RUN: %cc -O2 %s -o %t && %run %t | FileCheck %s
// RUN: %cc -O0 %s -o %t && %run %t | FileCheck %s
#include "Inputs/lanes.h"
#include "check.h"

#include <ompx.h>
#include <stdint.h>

#if defined __NVPTX__ || defined __AMDGCN__
#define IN_SPACE(number) __attribute__((address_space(number)))
#else
#define IN_SPACE(number)
#endif
// By way of an integer, since C has no cast between address spaces.
#define READ_THROUGH(number, pointer) (*(volatile int IN_SPACE(number) *)(uintptr_t)(pointer))

#pragma omp begin declare target
static int *volatile published;
static int per_team[4] __attribute__((loader_uninitialized));
#pragma omp allocate(per_team) allocator(omp_pteam_mem_alloc)
int in_constant_memory[4] = {1, 2, 3, 4};
#pragma omp allocate(in_constant_memory) allocator(omp_const_mem_alloc)
_Alignas(16) int in_global_memory[4] = {5, 6, 7, 8};

// The compiler cannot tell where the result points.
volatile uintptr_t zero;
static int *hidden(void *pointer) { return (int *)((uintptr_t)pointer ^ zero); }

// Nor can Ferry's passes, which would take a published variable off the stack.
static inline __attribute__((always_inline)) int *spelled_out(int *pointer) {
  uintptr_t copy = 0;
  for (uintptr_t bit = 1; bit; bit <<= 1)
    if (((uintptr_t)pointer & bit) != zero) copy |= bit;
  return (int *)copy;
}
#pragma omp end declare target

#define KERNEL(count, threads)                                                                     \
  PRAGMA(omp target teams ompx_bare num_teams(count) thread_limit(threads))
#define PRAGMA(text) _Pragma(#text)

static void reads_another_stack(void) {
  KERNEL(1, 40) {
    int own = 1;
    if (ompx_thread_id_x() == 3) published = spelled_out(&own);
    ompx_sync_block_acq_rel();
    if (ompx_thread_id_x() == 37) in_global_memory[0] = *published;
    ompx_sync_block_acq_rel();
  }
}
enum { LINE_OF_READ = __LINE__ - 4 };

static void copies_to_the_stack_of_another_team(void) {
  KERNEL(2, 1) {
    int own[4];
    if (ompx_block_id_x() == 0) published = own;
    while (!published) {
    }
    __builtin_memcpy(published, in_global_memory, in_global_memory[0]);
  }
}

static void writes_to_another_team(void) {
  KERNEL(3, 1) {
    if (ompx_block_id_x() == 1) published = per_team;
    while (ompx_block_id_x() == 2 && !published) {
    }
    if (ompx_block_id_x() == 2) *published = 1;
  }
}

static void leaves_shared_memory(void) { KERNEL(1, 1) hidden(per_team)[100000] = 1; }
static void global_as_local(void) { KERNEL(1, 1) READ_THROUGH(5, hidden(in_global_memory)); }
static void global_as_shared(void) { KERNEL(1, 1) READ_THROUGH(3, hidden(in_global_memory)); }
static void global_as_constant(void) { KERNEL(1, 1) READ_THROUGH(4, hidden(in_global_memory)); }
static void shared_as_global(void) { KERNEL(1, 1) READ_THROUGH(1, hidden(per_team)); }
static void writes_to_a_constant(void) { KERNEL(1, 1) * hidden(in_constant_memory) = 1; }
static void writes_to_a_literal(void) { KERNEL(1, 1) * (char *)hidden("literal") = 1; }
static void is_misaligned(void) { KERNEL(1, 1) * hidden((char *)in_global_memory + 2) = 1; }

static void splits_a_barrier(void) {
  KERNEL(1, 32) {
#ifdef __NVPTX__
    if (ompx_thread_id_x() < 5) {
      zero = 0;
      __syncthreads();
      published = NULL;
    } else {
      published = NULL;
      __syncthreads();
      zero = 0;
    }
#endif
  }
}

typedef struct __attribute__((packed)) {
  char before;
  int value;
} Packed;

typedef struct {
  int values[40];
} Large;

__attribute__((noinline)) static int last_of(Large copy) { return *hidden(&copy.values[39]); }

static void reaches_all_that_it_may(void) {
  int right = 0;
#pragma omp target teams ompx_bare num_teams(3) thread_limit(33) map(right)
  {
    int thread = ompx_thread_id_x();
    Large own = {.values[39] = thread};
    char text[8] = "stack";
    Packed *packed = (Packed *)hidden(&own);
    packed->value = 9;
    if (thread == 0) *hidden(per_team) = ompx_block_id_x();
    if (thread + ompx_block_id_x() == 0) printf("from the %s\n", text);
    ompx_sync_block_acq_rel();
    int *either = thread % 2 ? &own.values[39] : per_team;
    if (*either == (thread % 2 ? thread : ompx_block_id_x()) && hidden(&own) == own.values &&
        last_of(*(Large *)hidden(&own)) == thread && packed->value == 9 &&
        hidden(in_constant_memory)[2] == 3 && READ_THROUGH(1, hidden(in_global_memory)) == 5)
      __atomic_fetch_add(&right, 1, __ATOMIC_RELAXED);
  }
  CHECK_EQUAL(right, 3 * 33);
}
// CHECK: from the stack

int main(int argc, char **argv) {
  char read[200];
  snprintf(read, sizeof read,
           "kernel in reads_another_stack|team 0, thread 37|memory.c:%d: it read the stack of "
           "thread 3 of team 0",
           LINE_OF_READ);
  CHECK_ABORTS(reads_another_stack, read);
  CHECK_ABORTS(copies_to_the_stack_of_another_team,
               "team 1, thread 0|wrote to the stack of thread 0 of team 0");
  CHECK_ABORTS(writes_to_another_team, "team 2, thread 0|wrote to the shared memory of team 1");
  CHECK_ABORTS(leaves_shared_memory, "wrote to an address outside its team's shared memory");
  CHECK_ABORTS(shared_as_global, "read shared memory through the global address space");
  CHECK_ABORTS(writes_to_a_literal, "wrote to constant memory");
  if (!is_sim64()) {
    CHECK_ABORTS(global_as_local, "read global memory through the local address space");
    CHECK_ABORTS(global_as_shared, "read global memory through the shared address space");
    CHECK_ABORTS(global_as_constant, "read global memory through the constant address space");
    CHECK_ABORTS(writes_to_a_constant, "memory.c:|wrote to constant memory");
    CHECK_ABORTS(is_misaligned, "wrote to a misaligned address, 2 past a multiple of 4");
    CHECK_ABORTS(splits_a_barrier, "thread 5: it came to one barrier|thread 0 of its warp waits");
  }
  reaches_all_that_it_may();
  return verdict();
}
