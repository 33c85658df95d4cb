// Loop nests whose iterations wait for earlier ones. The team keeps one bit for each on the heap.
#include "device/support/debug.h"
#include "device/worksharing/loops.h"

// The compiler counts each loop from 0 in steps of 1.
typedef struct {
  int64_t first, count, step;
} Dimension;

typedef struct {
  uint32_t *is_done; // follows the counts
  size_t words;
  int32_t depth;
  uint64_t counts[];
} Nest;

static Nest *SHARED team_nest;
bool SHARED ZEROED(has_nest);
// Nothing sets it in a program with no such loop, whose other loops then ask nothing.
static bool nests_were_needed;

INLINE bool is_in_doacross(void) {
  return !gpu_lanes_are_independent() && nests_were_needed && has_nest[gpu_thread_id(0)];
}

static Nest *nest_create(int32_t depth, const Dimension *dimensions) {
  uint64_t iterations = 1;
  bool is_too_large = false;
  for (int32_t d = 0; d < depth; d++)
    is_too_large |= __builtin_mul_overflow(iterations, (uint64_t)dimensions[d].count, &iterations);
  size_t words = iterations / 32 + 1, head = sizeof(Nest) + (size_t)depth * sizeof(uint64_t);
  Nest *nest = is_too_large ? NULL : malloc(head + words * sizeof(uint32_t));
  if (!nest)
    fail("the heap has no room for one bit for each iteration of a doacross loop",
         "raise LIBOMPTARGET_HEAP_SIZE");
  *nest = (Nest){(uint32_t *)((char *)nest + head), words, depth};
  for (int32_t d = 0; d < depth; d++) nest->counts[d] = (uint64_t)dimensions[d].count;
  return nest;
}

// A thread by itself runs the iterations in order, and needs no record.
INLINE void __kmpc_doacross_init(const void *ident, int32_t id, int32_t depth,
                                 const Dimension *dimensions) {
  TRACE();
  Context context = current_context();
  if (!is_in_active_team(context)) return;
  if (gpu_thread_id(0) == 0) team_nest = nest_create(depth, dimensions);
  team_barrier(context);
  for (size_t i = gpu_thread_id(0); i < team_nest->words; i += team_size_of(context))
    team_nest->is_done[i] = 0;
  team_barrier(context);
  nests_were_needed = has_nest[gpu_thread_id(0)] = true;
}

INLINE void __kmpc_doacross_fini(const void *ident, int32_t id) {
  Context context = current_context();
  if (!is_in_active_team(context)) return;
  has_nest[gpu_thread_id(0)] = false;
  team_barrier(context);
  if (gpu_thread_id(0) == 0) free(team_nest);
}

// Returns whether the nest has such an iteration.
static INLINE bool find_bit(const int64_t *iteration, uint32_t **word, uint32_t *bit) {
  const Nest *nest = team_nest;
  uint64_t number = 0;
  for (int32_t d = 0; d < nest->depth; d++) {
    if ((uint64_t)iteration[d] >= nest->counts[d]) return false;
    number = number * nest->counts[d] + (uint64_t)iteration[d];
  }
  *word = &nest->is_done[number / 32];
  *bit = 1u << number % 32;
  return true;
}

INLINE void __kmpc_doacross_wait(const void *ident, int32_t id, const int64_t *iteration) {
  uint32_t *word, bit;
  if (!is_in_active_team(current_context()) || !find_bit(iteration, &word, &bit)) return;
  while (!(PEEK(word) & bit)) gpu_pause();
  gpu_fence_block();
}

INLINE void __kmpc_doacross_post(const void *ident, int32_t id, const int64_t *iteration) {
  uint32_t *word, bit;
  if (!is_in_active_team(current_context()) || !find_bit(iteration, &word, &bit)) return;
  gpu_fence_block();
  __atomic_fetch_or(word, bit, __ATOMIC_RELAXED);
}
