// Processes that share a device do not starve each other: what one has freed, another can have.
// REQUIRES: nvidia
// RUN: %cc -O2 %s -o %t && %run %t
#include "check.h"

#include <dlfcn.h>

enum { BLOCK = 32 << 20, BLOCKS = 64, POOL_LIMIT = 256 << 20 };

// What the driver holds for this process: of the addresses, those that it still knows.
static size_t bytes_held(void *const *blocks) {
  int (*find)(void **base, size_t *size, void *address) =
      dlsym(dlopen("libcuda.so.1", RTLD_NOW), "cuMemGetAddressRange_v2");
  size_t held = 0, size;
  void *base;
  for (int i = 0; i < BLOCKS; i++)
    if (find(&base, &size, blocks[i]) == 0) held += size;
  return held;
}

int main(void) {
  void *blocks[BLOCKS];
  for (int i = 0; i < BLOCKS; i++) blocks[i] = omp_target_alloc(BLOCK, 0);
  CHECK(bytes_held(blocks) >= (size_t)BLOCK * BLOCKS);
  for (int i = 0; i < BLOCKS; i++) omp_target_free(blocks[i], 0);
  CHECK(bytes_held(blocks) <= POOL_LIMIT);
  return verdict();
}
