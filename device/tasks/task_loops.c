// taskloop. The compiler makes one task as a pattern, and each piece of the loop gets a copy.
#include "device/memory/sharing.h"
#include "device/support/debug.h"
#include "device/tasks/tasks.h"

// Constructs the copy's firstprivate variables, and tells it whether it has the last iteration.
typedef void Duplicate(Descriptor *copy, Descriptor *pattern, int32_t is_last);

enum { BY_GRAINSIZE = 1, BY_TASK_COUNT = 2 };

// The first `longer` pieces have one iteration more.
typedef struct {
  uint64_t length, longer;
} Pieces;

static INLINE Pieces cut(uint64_t count, int32_t by, uint64_t amount, bool is_strict) {
  amount = lesser(amount ? amount : 1, count);
  if (by == BY_GRAINSIZE && is_strict) return (Pieces){amount, 0};
  uint64_t tasks = by == BY_GRAINSIZE ? count / amount : by == BY_TASK_COUNT ? amount : 1;
  return (Pieces){count / tasks, count % tasks};
}

static INLINE uint64_t iteration_count(uint64_t lower, uint64_t upper, int64_t step) {
  int64_t distance = (int64_t)(step > 0 ? upper - lower : lower - upper);
  return distance < 0 ? 0 : (uint64_t)distance / (uint64_t)(step > 0 ? step : -step) + 1;
}

// Where `field` of the pattern is in the copy.
static INLINE void *in_copy(Task *copy, const Task *pattern, const void *field) {
  return (char *)copy + ((const char *)field - (const char *)pattern);
}

static void run_pieces(Task *pattern, Context context, const uint64_t *lower, const uint64_t *upper,
                       int64_t step, uint64_t count, Pieces pieces, Duplicate *duplicate) {
  Task *copy = sharing_push(pattern->size);
  for (uint64_t done = 0, piece = 0; done < count; piece++) {
    __builtin_memcpy(copy, pattern, pattern->size);
    descriptor_of(copy)->shareds = in_copy(copy, pattern, descriptor_of(pattern)->shareds);
    *(uint64_t *)in_copy(copy, pattern, lower) = *lower + done * (uint64_t)step;
    done += lesser(pieces.length + (piece < pieces.longer), count - done);
    *(uint64_t *)in_copy(copy, pattern, upper) = *lower + (done - 1) * (uint64_t)step;
    if (duplicate) duplicate(descriptor_of(copy), descriptor_of(pattern), done == count);
    task_run(copy, context);
  }
  sharing_pop(copy, pattern->size);
}

// `lower` and `upper` point into the pattern.
OUT_OF_LINE void __kmpc_taskloop_5(const void *ident, int32_t id, Descriptor *descriptor,
                                   int32_t is_deferred, uint64_t *lower, uint64_t *upper,
                                   int64_t step, int32_t has_no_group, int32_t by, uint64_t amount,
                                   int32_t is_strict, Duplicate *duplicate) {
  TRACE();
  Task *pattern = task_of(descriptor);
  Context context = current_context();
  uint64_t count = iteration_count(*lower, *upper, step);
  if (!has_no_group) group_begin();
  pattern->group = group_current();
  if (count)
    run_pieces(pattern, context, lower, upper, step, count, cut(count, by, amount, is_strict),
               duplicate);
  if (!has_no_group) group_end();
  task_destroy_privates(pattern, context);
  task_free(pattern);
}

INLINE void __kmpc_taskloop(const void *ident, int32_t id, Descriptor *descriptor,
                            int32_t is_deferred, uint64_t *lower, uint64_t *upper, int64_t step,
                            int32_t has_no_group, int32_t by, uint64_t amount,
                            Duplicate *duplicate) {
  __kmpc_taskloop_5(ident, id, descriptor, is_deferred, lower, upper, step, has_no_group, by,
                    amount, false, duplicate);
}
