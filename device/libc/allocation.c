// The allocators of stdlib.h and malloc.h that are made of the heap's own.
#include "device/libc/libc.h"

// From arch/amdgcn_heap.c, or for NVIDIA from library/heap.
void *aligned_alloc(size_t alignment, size_t size);
size_t malloc_usable_size(void *memory);

OVERRIDABLE void *calloc(size_t count, size_t each) {
  size_t size;
  void *memory = __builtin_mul_overflow(count, each, &size) ? NULL : malloc(size);
  return memory ? __builtin_memset(memory, 0, size) : NULL;
}

// A block stays where it is unless it is too small, or most of it would be wasted.
OVERRIDABLE void *realloc(void *old, size_t size) {
  if (!old) return malloc(size);
  if (!size) return free(old), NULL;
  size_t room = malloc_usable_size(old);
  if (size <= room && size >= room / 2) return old;
  void *memory = malloc(size);
  if (!memory) return size <= room ? old : NULL;
  __builtin_memcpy(memory, old, size < room ? size : room);
  free(old);
  return memory;
}

OVERRIDABLE void *reallocarray(void *old, size_t count, size_t each) {
  size_t size;
  return __builtin_mul_overflow(count, each, &size) ? NULL : realloc(old, size);
}

OVERRIDABLE void *memalign(size_t alignment, size_t size) { return aligned_alloc(alignment, size); }

OVERRIDABLE int posix_memalign(void **result, size_t alignment, size_t size) {
  if (alignment < sizeof(void *) || __builtin_popcountll(alignment) != 1) return EINVAL;
  void *memory = aligned_alloc(alignment, size);
  if (!memory) return ENOMEM;
  *result = memory;
  return 0;
}
