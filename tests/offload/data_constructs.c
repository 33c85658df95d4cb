// Reference counts, and when each kind of construct copies.
// RUN: %cc -O2 %s -o %t && %run %t
#include "check.h"

enum { N = 100 };

static int device_value(const int *element) {
  int value = -1;
#pragma omp target map(from : value) map(present, alloc : element[0 : 1])
  value = *element;
  return value;
}

static void copies_only_on_first_and_last_reference(void) {
  int a[N] = {1};
#pragma omp target enter data map(to : a)
  a[0] = 2;
#pragma omp target enter data map(to : a)
#pragma omp target map(tofrom : a)
  a[0] += 10;
  CHECK_EQUAL(a[0], 2);
#pragma omp target exit data map(from : a)
  CHECK_EQUAL(a[0], 2);
#pragma omp target exit data map(from : a)
  CHECK_EQUAL(a[0], 11);
  CHECK(!is_present(a));
}

static void always_and_update_copy(void) {
  int a[N] = {0};
#pragma omp target data map(alloc : a)
  {
    a[3] = 3, a[4] = 4;
#pragma omp target map(always, tofrom : a[3 : 2])
    a[3] += a[4];
    CHECK_EQUAL(a[3], 7);
    a[3] = 30, a[4] = 40;
#pragma omp target update to(a[4 : 1])
    CHECK_EQUAL(device_value(&a[3]), 7);
    CHECK_EQUAL(device_value(&a[4]), 40);
#pragma omp target update from(a[3 : 1])
    CHECK_EQUAL(a[3], 7);
  }
}

static void delete_ignores_the_count(void) {
  int a[N] = {0};
#pragma omp target enter data map(to : a)
#pragma omp target enter data map(to : a)
#pragma omp target exit data map(delete : a[0 : 0])
  CHECK(!is_present(a));
#pragma omp target update to(a)
#pragma omp target exit data map(from : a)
}

static void sections_keep_their_base(void) {
  int a[N] = {0}, *p = a;
#pragma omp target data map(tofrom : p[40 : 10])
  {
    CHECK(!is_present(a));
#pragma omp target // p is found by its section's base
    p[45] = 45;
    CHECK_EQUAL(a[45], 0);
  }
  CHECK_EQUAL(a[45], 45);
}

static void device_pointers_are_the_devices(void) {
  int a[N] = {5}, *p = a;
#pragma omp target data map(tofrom : p[0 : N]) use_device_ptr(p)
  {
    CHECK(p != a && p == omp_get_mapped_ptr(a, omp_get_default_device()));
#pragma omp target is_device_ptr(p)
    p[0] *= 2;
  }
  CHECK_EQUAL(a[0], 10);
}

static void firstprivate_data_is_a_copy(void) {
  struct {
    _Alignas(128) int values[N];
  } block = {{7}};
  char letter = 'x';
  double scale = 0.5, seen = 0;
  size_t misalignment = 1;
#pragma omp target firstprivate(block, letter, scale) map(from : seen, misalignment)
  {
    seen = block.values[0]++ * scale + letter;
    misalignment = (size_t)&block % 128;
  }
  CHECK_EQUAL(seen, 3.5 + 'x');
  CHECK_EQUAL(block.values[0], 7);
  CHECK_EQUAL(misalignment, 0);
}

static void large_arrays_arrive_whole(void) {
  for (size_t n = 70001; n < 20000000; n *= 11) {
    int *a = malloc(n * sizeof *a);
    size_t wrong = 0;
    for (size_t i = 0; i < n; i++) a[i] = (int)i;
#pragma omp target teams distribute parallel for map(tofrom : a[0 : n])
    for (size_t i = 0; i < n; i++) a[i] += 3;
    for (size_t i = 0; i < n; i++) wrong += a[i] != (int)i + 3;
    CHECK_EQUAL(wrong, 0);
    free(a);
  }
}

int main(void) {
  copies_only_on_first_and_last_reference();
  always_and_update_copy();
  delete_ignores_the_count();
  sections_keep_their_base();
  device_pointers_are_the_devices();
  firstprivate_data_is_a_copy();
  large_arrays_arrive_whole();
  return verdict();
}
