// Reductions of Fortran's arrays, one element after another, so that they need no room that grows
// with the array. A thread's own array has no gaps, and its elements have `size` bytes.
#include "device/context.h"
#include "device/descriptor.h"
#include "device/memory/locks.h"
#include "device/worksharing/reduce.h"

// The program's operator: see src/flang/builder/array_reductions.c.
typedef void Step(void *into, void *from, const Descriptor *own);

enum { LARGEST_ELEMENT = 32 }; // a COMPLEX(16)

// The list that fold_threads hands on.
typedef struct {
  void *value;
  size_t size;
  Step *step;
  const Descriptor *own;
} Element;

static INLINE void shuffle_element(void *list, int16_t lane, int16_t distance, int16_t how) {
  const Element *element = list;
  alignas(16) char other[LARGEST_ELEMENT];
  __ferry_shuffle_value(other, element->value, element->size, distance);
  if (how == ALL_COMBINE || lane < distance)
    element->step(element->value, other, element->own);
  else
    __builtin_memcpy(element->value, other, element->size);
}

static INLINE void gather_element(void *list, int32_t warps) {
  const Element *element = list;
  __ferry_gather_value(element->value, element->size, warps);
}

static INLINE size_t allocated_count(const Descriptor *array) {
  return array->base ? element_count(array) : 0;
}

// Folds the arrays of all the team's threads into that of thread 0.
INLINE void __ferry_fold_array(const Descriptor *own, size_t size, Step *step) {
  Context context = current_context();
  if (!is_in_active_team(context)) return;
#pragma nounroll
  for (size_t i = 0, count = allocated_count(own); i < count; i++)
    fold_threads(&(Element){own->base + i * size, size, step, own}, shuffle_element, gather_element,
                 team_size_of(context));
}

static INLINE void combine_run(const Descriptor *original, const Descriptor *own, size_t size,
                               Step *step, size_t first, size_t end) {
#pragma nounroll
  for (size_t i = first; i < end; i++) step(element_at(original, i), own->base + i * size, own);
}

// Thread 0 combines its array into the original. If teams share that, `step` must be atomic.
INLINE void __ferry_combine_array(const Descriptor *original, const Descriptor *own, size_t size,
                                  Step *step) {
  if (thread_number_of(current_context()) == 0)
    combine_run(original, own, size, step, 0, allocated_count(own));
}

// The same for any step. Each run of elements has a lock, so teams follow each other closely.
INLINE void __ferry_combine_array_under_locks(const Descriptor *original, const Descriptor *own,
                                              size_t size, Step *step) {
  enum { RUN = 8, LOCKS = 256 };
  static uint32_t locks[LOCKS];
  if (thread_number_of(current_context()) != 0) return;
#pragma nounroll
  for (size_t first = 0, count = allocated_count(own); first < count; first += RUN) {
    uint32_t *lock = &locks[first / RUN % LOCKS];
    lock_take(lock);
    combine_run(original, own, size, step, first, lesser(first + RUN, count));
    lock_release(lock);
  }
}
