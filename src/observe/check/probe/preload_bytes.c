// The C library's functions through which a program's arrays most often come and go.
#undef _FORTIFY_SOURCE // which would define some of them here
#include "observe/check/probe/preload.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void touch(const void *address, ssize_t size, bool is_write, const void *caller) {
  if (checker && size > 0) checker->touch_in_library(address, (size_t)size, is_write, caller);
}

// The bytes are told afterwards, when their number is known.
EXPORT ssize_t read(int file, void *to, size_t size) {
  ssize_t done = NEXT(read)(file, to, size);
  touch(to, done, true, CALLER);
  return done;
}

EXPORT size_t fread(void *restrict to, size_t size, size_t count, FILE *restrict stream) {
  size_t done = NEXT(fread)(to, size, count, stream);
  touch(to, (ssize_t)(done * size), true, CALLER);
  return done;
}

EXPORT ssize_t write(int file, const void *from, size_t size) {
  touch(from, (ssize_t)size, false, CALLER);
  return NEXT(write)(file, from, size);
}

EXPORT size_t fwrite(const void *restrict from, size_t size, size_t count, FILE *restrict stream) {
  touch(from, (ssize_t)(size * count), false, CALLER);
  return NEXT(fwrite)(from, size, count, stream);
}

EXPORT int memcmp(const void *left, const void *right, size_t size) {
  touch(left, (ssize_t)size, false, CALLER);
  touch(right, (ssize_t)size, false, CALLER);
  return NEXT(memcmp)(left, right, size);
}

// The compiler's choice for a memcmp that is only compared with 0.
EXPORT int bcmp(const void *left, const void *right, size_t size)
    __attribute__((alias("memcmp"), nothrow, leaf, pure, nonnull));

EXPORT char *strcpy(char *restrict to, const char *restrict from) {
  ssize_t size = (ssize_t)strlen(from) + 1;
  touch(from, size, false, CALLER);
  touch(to, size, true, CALLER);
  return memcpy(to, from, (size_t)size);
}

EXPORT void qsort(void *items, size_t count, size_t size,
                  int (*compare)(const void *, const void *)) {
  touch(items, (ssize_t)(count * size), false, CALLER);
  touch(items, (ssize_t)(count * size), true, CALLER);
  NEXT(qsort)(items, count, size, compare);
}
