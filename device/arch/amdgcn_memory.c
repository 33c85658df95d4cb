// On amdgcn clang leaves these as calls. The builtins become loops, and never calls again.
#include "device/primitives.h"

INLINE void *memcpy(void *to, const void *from, size_t size) {
  return __builtin_memcpy(to, from, size);
}

INLINE void *memmove(void *to, const void *from, size_t size) {
  return __builtin_memmove(to, from, size);
}

INLINE void *memset(void *to, int byte, size_t size) { return __builtin_memset(to, byte, size); }
