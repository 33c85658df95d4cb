// Each warning is printed once. A flood of one kind is cut off, and hides no other.
// RUN: %cc -O1 %s -o %t && %run %t
#include "check.h"

static char output[1 << 16];

static int count_of(const char *phrase) {
  int count = 0;
  for (const char *at = output; (at = strstr(at, phrase)); at++) count++;
  return count;
}

static void free_wild_pointers(size_t first, size_t count) {
  for (size_t i = first; i < first + count; i++) omp_target_free((void *)(i * 16), 0);
}

static int warn_often(void) {
  for (int i = 0; i < 80; i++) CHECK(!omp_target_alloc(8, 100 + i % 40));
  free_wild_pointers(1, 1000);
  long before = resident_bytes();
  free_wild_pointers(1001, 100000);
#if !__has_feature(address_sanitizer)
  CHECK(resident_bytes() - before < 1 << 20);
#endif
  int on_host = 0;
#pragma omp target device(77) map(from : on_host)
  on_host = omp_is_initial_device();
  CHECK(on_host);
  return failed_checks != 0;
}

int main(int argc, char **argv) {
  if (argc > 1) return warn_often();
  CHECK_EQUAL(run_case("warn_often", output, sizeof output), 0);
  CHECK_EQUAL(count_of("omp_target_alloc: there is no device"), 40);
  CHECK_EQUAL(count_of("warning: omp_target_free"), 64);
  CHECK_EQUAL(count_of("No more like them"), 1);
  CHECK_EQUAL(count_of("no device 77"), 1);
  return verdict();
}
