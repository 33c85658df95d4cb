// Blocks that grow or are aligned, integers of 128 bits, and the UID routines.
// RUN: %cc -O2 %s -o %t && %run %t
#include "check.h"

#include <stdint.h>

enum { THREADS = 64, ITEMS = 300 };

#pragma omp declare target
static void *resized(void *block, size_t size) {
  void *moved = realloc(block, size);
  if (!moved) abort();
  return moved;
}

static int grows_and_shrinks(int seed) {
  int *items = NULL, wrong = 0;
  for (int i = 0; i < ITEMS; i++) {
    if (i % 37 == 0) items = resized(items, (i + 37) * sizeof *items);
    items[i] = seed + i;
  }
  for (int i = 0; i < ITEMS; i++) wrong += items[i] != seed + i;
  void *volatile too_large = realloc(items, SIZE_MAX / 4);
  wrong += too_large != NULL;
  items = resized(items, 3 * sizeof *items);
  wrong += items[2] != seed + 2;
  free(items);
  return wrong;
}

static int aligns(size_t alignment) {
  char *volatile first = aligned_alloc(alignment, 2 * alignment), *second = NULL;
  int wrong = posix_memalign((void **)&second, alignment, 5) != 0;
  wrong += (uintptr_t)first % alignment != 0 || (uintptr_t)second % alignment != 0;
  memset(first, 'a', 2 * alignment - 1);
  first[2 * alignment - 1] = '\0';
  first = resized(first, 5 * alignment);
  free(second);
  second = resized(strdup(first), 3 * alignment);
  wrong += strlen(second) != 2 * alignment - 1 || memcmp(first, second, 2 * alignment) != 0;
  free(first);
  free(second);
  return wrong + (posix_memalign((void **)&second, alignment + 8, 5) == 0);
}

typedef struct {
  __int128 quotient, remainder, from_double;
  unsigned __int128 from_float;
  double as_double, unsigned_as_double;
  float as_float;
} Wide;

// The last bit decides how some of these round.
static Wide wide_results(int i) {
  __int128 n = ((((__int128)1 << (i % 2 ? 53 : 24)) + 1) << (i + 8)) + i % 3;
  if (i % 4 > 1) n = -n;
  return (Wide){n / (i + 3),
                n % (((__int128)7 << i) + 1),
                (__int128)(-1.3 * (double)n),
                (unsigned __int128)(0x1.8p63f * (float)(1ull << i)),
                (double)n,
                (double)(unsigned __int128)n,
                (float)n};
}
#pragma omp end declare target

static void check_wide_integers(void) {
  static Wide results[THREADS];
#pragma omp target teams distribute parallel for map(from : results)
  for (int i = 0; i < THREADS; i++) results[i] = wide_results(i);
  for (int i = 0; i < THREADS; i++) {
    Wide got = results[i], wanted = wide_results(i);
    CHECK(got.quotient == wanted.quotient && got.remainder == wanted.remainder);
    CHECK(got.from_double == wanted.from_double && got.from_float == wanted.from_float);
    CHECK_EQUAL(got.as_double, wanted.as_double);
    CHECK_EQUAL(got.unsigned_as_double, wanted.unsigned_as_double);
    CHECK_EQUAL(got.as_float, wanted.as_float);
  }
}

int main(void) {
  int wrong[THREADS], device = 0;
#pragma omp target teams distribute parallel for map(from : wrong)
  for (int i = 0; i < THREADS; i++) wrong[i] = grows_and_shrinks(i) + aligns((size_t)16 << i % 9);
  for (int i = 0; i < THREADS; i++) CHECK_EQUAL(wrong[i], 0);
  check_wide_integers();
#pragma omp target map(from : device)
  device = omp_get_device_from_uid(omp_get_uid_from_device(omp_get_device_num()));
  CHECK_EQUAL(device, omp_invalid_device);
  return verdict();
}
