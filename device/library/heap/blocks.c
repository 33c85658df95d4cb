// NVIDIA's driver tells no block's size and aligns none beyond 16 bytes, so each gets a header.
// That holds for all images, since one may free or grow what another has allocated.
// src/passes/library/heap_headers.c sends the program's malloc and free here.
#include "device/library/library.h"

// The optimizer must not see a header being read from outside the block that it knows of.
#define OPAQUE __attribute__((noinline))

void *malloc(size_t size);
void free(void *memory);

typedef struct {
  size_t size;
  size_t offset; // of the block, from what the driver gave
} Header;

OPAQUE void *aligned_alloc(size_t alignment, size_t size) {
  if (__builtin_popcountll(alignment) != 1 || (size | alignment) > SIZE_MAX / 2) return NULL;
  if (alignment < sizeof(Header)) alignment = sizeof(Header);
  char *start = malloc(size + alignment);
  if (!start) return NULL;
  size_t offset = alignment - ((uintptr_t)start & (alignment - 1));
  ((Header *)(start + offset))[-1] = (Header){size, offset};
  return start + offset;
}

OPAQUE void *__ferry_malloc(size_t size) {
  Header *header = size > SIZE_MAX / 2 ? NULL : malloc(sizeof(Header) + size);
  if (!header) return NULL;
  *header = (Header){size, sizeof(Header)};
  return header + 1;
}

OPAQUE void __ferry_free(void *memory) {
  if (memory) free((char *)memory - ((Header *)memory)[-1].offset);
}

OPAQUE size_t malloc_usable_size(void *memory) { return memory ? ((Header *)memory)[-1].size : 0; }
