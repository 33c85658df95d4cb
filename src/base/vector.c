#include "base/vector.h"

#include <string.h>

Error *vector_grow(void *items, size_t *capacity, size_t needed, size_t item_size) {
  size_t larger = MAX(MAX(needed, 2 * *capacity), 8);
  void *array;
  memcpy((void *)&array, items, sizeof array);
  array = reallocarray(array, larger, item_size);
  if (!array) return error_out_of_host_memory();
  memcpy(items, (void *)&array, sizeof array);
  *capacity = larger;
  return NULL;
}
