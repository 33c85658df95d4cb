// Another library uses the driver too: it page-locks parts of an array, and queues work.
// RUN: %cc -O1 %s -o %t && %if own-runner %{ %run %t %} %else %{ %with-cuda-double %t %}
#include "check.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

enum { SIZE = 1 << 20, PAGE = 4096 };

static void *driver_function(const char *name) {
  return dlsym(dlopen("libcuda.so.1", RTLD_NOW), name);
}

static void page_lock(char *start, size_t size) {
  int (*host_register)(void *, size_t, unsigned) = driver_function("cuMemHostRegister_v2");
  CHECK(host_register(start, size, 0) == 0);
}

// Rows of half the array are too large to be staged.
static void copy_there_and_back(char *array, char *there, size_t rows) {
  const size_t volume[] = {rows, SIZE / rows - 1}, shape[] = {rows, SIZE / rows}, origin[] = {0, 0};
  int host = omp_get_initial_device();
  for (int i = 0; i < SIZE; i++) array[i] = (char)(i % 251);
  CHECK(!omp_target_memcpy_rect(there, array, 1, 2, volume, origin, origin, shape, shape, 0, host));
  memset(array, 0, SIZE);
  CHECK(!omp_target_memcpy_rect(array, there, 1, 2, volume, origin, origin, shape, shape, host, 0));
  int wrong = 0;
  for (int i = 0; i < SIZE; i++) wrong += array[i] != ((i + 1) % shape[1] ? (char)(i % 251) : 0);
  CHECK(!wrong);
}

// Its copy on the default stream has yet to read a mapping that ends, and whose memory is used
// again.
static void outlast_mapping(char *there) {
  int (*copy)(void *, void *, size_t, void *) = driver_function("cuMemcpyAsync");
  int (*wait)(void *) = driver_function("cuStreamSynchronize");
  char first[] = "first", other[] = "other", *source = first, seen[sizeof first];
#pragma omp target data map(to : source[0 : sizeof first]) use_device_ptr(source)
  CHECK(copy(there, source, sizeof first, NULL) == 0);
#pragma omp target enter data map(to : other)
  CHECK(wait(NULL) == 0);
  CHECK(!omp_target_memcpy(seen, there, sizeof seen, 0, 0, omp_get_initial_device(), 0));
  CHECK(strcmp(seen, first) == 0);
}

// The double runs no kernel, so it cannot pass verdict(). The driver's calls fail without a device.
int main(int argc, char **argv) {
  if (argc > 1) return verdict();
  char *array = aligned_alloc(PAGE, SIZE), *there = omp_target_alloc(SIZE, 0);
  page_lock(array, PAGE);
  page_lock(array + PAGE, PAGE);
  page_lock(array + SIZE - PAGE, PAGE);
  copy_there_and_back(array, there, 1);
  copy_there_and_back(array, there, 2);
  CHECK(omp_target_is_accessible(array, 2 * PAGE, 0));
  CHECK(omp_target_is_accessible(array, SIZE, 0) ==
        omp_target_is_accessible(array + SIZE / 2, 1, 0));
  outlast_mapping(there);
  return failed_checks;
}
