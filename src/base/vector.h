// Growable arrays. Clearing one keeps its memory, so an array that is reused stops allocating.
// The macros take the vector's address and evaluate it more than once.
#pragma once

#include "base/error.h"

#include <stdlib.h>

#define VECTOR(Type)                                                                               \
  struct {                                                                                         \
    Type *items;                                                                                   \
    size_t count, capacity;                                                                        \
  }

// Makes room for `extra` more items. Yields an Error pointer.
#define VECTOR_RESERVE(vector, extra)                                                              \
  ((vector)->capacity - (vector)->count >= (extra)                                                 \
       ? NULL                                                                                      \
       : vector_grow((void *)&(vector)->items, &(vector)->capacity, (vector)->count + (extra),     \
                     sizeof *(vector)->items))

// Appends to room that was reserved. Yields the new item's address.
#define VECTOR_PUT(vector, ...)                                                                    \
  (ASSUME((vector)->items), (vector)->items[(vector)->count] = (__VA_ARGS__),                      \
   &(vector)->items[(vector)->count++])

// Yields an Error pointer.
#define VECTOR_PUSH(vector, ...)                                                                   \
  ({                                                                                               \
    Error *grown_ = VECTOR_RESERVE(vector, 1);                                                     \
    if (!grown_) (void)VECTOR_PUT(vector, __VA_ARGS__);                                            \
    grown_;                                                                                        \
  })

#define VECTOR_FREE(vector)                                                                        \
  (free((void *)(vector)->items), (vector)->items = NULL, (vector)->count = (vector)->capacity = 0)

// Empties the vector, and frees it if one huge job has left it larger than is worth keeping.
#define VECTOR_CLEAR(vector)                                                                       \
  ((vector)->capacity * sizeof *(vector)->items > 4 * MIB ? VECTOR_FREE(vector)                    \
                                                          : ((vector)->count = 0))

// `item` points at each element in turn. The vector must not grow meanwhile.
#define FOR_EACH(item, vector)                                                                     \
  for (__typeof__(*(vector)->items) *item = (vector)->items;                                       \
       (size_t)(item - (vector)->items) < (vector)->count; item++)

// As qsort, but one pass if the items are in order already, as they often are.
#define VECTOR_SORT(vector, compare)                                                               \
  vector_sort((vector)->items, (vector)->count, sizeof *(vector)->items, compare)

static inline void vector_sort(void *items, size_t count, size_t size,
                               int (*compare)(const void *, const void *)) {
  const char *bytes = items;
  size_t i = 1;
  while (i < count && compare(bytes + (i - 1) * size, bytes + i * size) <= 0) i++;
  if (i < count) qsort(items, count, size, compare);
}

// `items` is the address of the array's pointer.
MUST_USE Error *vector_grow(void *items, size_t *capacity, size_t needed, size_t item_size);
