// What NVIDIA's driver does for device code, done for simulated code. Any thread may call these.
#pragma once

#include "base/error.h"

#include <stdatomic.h>

// It counts bytes, and takes them from the host's heap.
typedef struct {
  size_t size;
  atomic_size_t used;
  atomic_bool has_refused;
} SimHeap;

// A device address, or NULL if the heap is full. The second takes the block's place.
void *heap_allocate(SimHeap *heap, size_t size);
MUST_USE Error *heap_release(SimHeap *heap, void *memory);

// Each argument is at its own alignment. Returns their number, as the driver's vprintf does.
// `reach` tells where the string of a %s lies.
int print_packed(const char *format, const void *packed, const char *(*reach)(const char *));
