#include "observe/check/schedule/doacross.h"

#include "observe/check/races/agents.h"
#include "observe/check/records/state.h"
#include "observe/check/schedule/scheduler.h"

// The compiler counts each loop from 0 in steps of 1.
typedef struct {
  int64_t first, count, step;
} Dimension;

// The first thread to reach the loop makes it, and the last to leave frees it.
typedef struct Doacross {
  Time *releases; // for each iteration; 0 until it has been posted
  int32_t threads_left, depth;
  Dimension *dimensions;
} Doacross;

static Doacross *create(int32_t threads, int32_t depth, const Dimension *dimensions) {
  size_t count = 1;
  bool is_too_large = false;
  for (int32_t d = 0; d < depth; d++)
    is_too_large |= __builtin_mul_overflow(count, MAX(dimensions[d].count, 1), &count);
  const Doacross nest = {is_too_large ? NULL : calloc(count, sizeof(Time)), threads, depth,
                         check_clone(dimensions, (size_t)depth * sizeof *dimensions)};
  if (!nest.releases) check_require(error_out_of_host_memory());
  return check_clone(&nest, sizeof nest);
}

static void init(const Ident *ident, int32_t thread, int32_t depth, const Dimension *dimensions) {
  Group *group = scheduler_company();
  if (!group) return;
  Member *member = scheduler_fiber()->member;
  if (member->doacross_loops == group->doacross_loops.count)
    check_require(VECTOR_PUSH(&group->doacross_loops, create(group->size, depth, dimensions)));
  member->doacross = group->doacross_loops.items[member->doacross_loops++];
}

static void fini(const Ident *ident, int32_t thread) {
  Member *member = scheduler_fiber()->member;
  Doacross *nest = member->doacross;
  member->doacross = NULL;
  if (!nest || --nest->threads_left) return;
  free(nest->releases);
  free(nest->dimensions);
  free(nest);
}

// NULL if the nest has no such iteration, or the thread is alone.
static Time *release_of(const int64_t *iteration) {
  const Doacross *nest = scheduler_fiber()->member->doacross;
  int64_t number = 0;
  for (int32_t d = 0; nest && d < nest->depth; d++) {
    if (iteration[d] < 0 || iteration[d] >= nest->dimensions[d].count) return NULL;
    number = number * nest->dimensions[d].count + iteration[d];
  }
  return nest ? &nest->releases[number] : NULL;
}

static void await(const Ident *ident, int32_t thread, const int64_t *iteration) {
  const Time *release = release_of(iteration);
  if (!release) return;
  while (!*release) scheduler_give_way();
  agents_acquire(*release);
}

static void post(const Ident *ident, int32_t thread, const int64_t *iteration) {
  Time *release = release_of(iteration);
  if (!release) return;
  *release = agents_release();
  scheduler_note_progress();
}

const CpuImport doacross_imports[] = {
    CPU_IMPORT(__kmpc_doacross_init, init),
    CPU_IMPORT(__kmpc_doacross_fini, fini),
    CPU_IMPORT(__kmpc_doacross_wait, await),
    CPU_IMPORT(__kmpc_doacross_post, post),
    {0},
};
