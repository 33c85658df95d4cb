#include "observe/check/probe/preload.h"

#include <malloc.h>
#include <stdlib.h>
#include <sys/mman.h>

const CheckLink *checker;

// A lookup frees the message of the last one that failed, so free itself cannot wait until then.
__attribute__((constructor)) static void start(void) {
  free(NULL);
  checker = ferry_check_link(CHECK_LINK_VERSION);
}

static void *told(void *block, size_t size, const void *caller) {
  if (checker && block) checker->allocated(block, size, caller);
  return block;
}

EXPORT void *malloc(size_t size) { return told(NEXT(malloc)(size), size, CALLER); }

EXPORT void *calloc(size_t count, size_t size) {
  return told(NEXT(calloc)(count, size), count * size, CALLER);
}

EXPORT void *aligned_alloc(size_t alignment, size_t size) {
  return told(NEXT(aligned_alloc)(alignment, size), size, CALLER);
}

EXPORT void *memalign(size_t alignment, size_t size) {
  return told(NEXT(memalign)(alignment, size), size, CALLER);
}

EXPORT int posix_memalign(void **block, size_t alignment, size_t size) {
  int failure = NEXT(posix_memalign)(block, alignment, size);
  if (!failure) told(*block, size, CALLER);
  return failure;
}

EXPORT void *realloc(void *block, size_t size) {
  if (checker && block && !checker->may_free(block, CALLER)) return NULL;
  return told(NEXT(realloc)(block, size), size, CALLER);
}

EXPORT void free(void *block) {
  if (!checker || !block || checker->may_free(block, CALLER)) NEXT(free)(block);
}

EXPORT int munmap(void *pages, size_t size) {
  if (checker) checker->unmapping(pages, size, CALLER);
  return NEXT(munmap)(pages, size);
}
