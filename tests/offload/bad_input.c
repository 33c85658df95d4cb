// Each mistake gives one message with its cause, place and remedy.
// RUN: %cc -O2 %s -o %t && %run %t
#include "check.h"

static int a[1000];

static void bad_device(void) {
  for (int round = 0; round < 3; round++) {
    int on_host = 0;
#pragma omp target device(99) map(from : on_host)
    on_host = omp_is_initial_device();
    CHECK(on_host);
  }
}

static void bad_device_when_mandatory(void) {
  if (!getenv("OMP_TARGET_OFFLOAD")) {
    setenv("OMP_TARGET_OFFLOAD", "mandatory", 1);
    execl("/proc/self/exe", "case", __func__, (char *)NULL);
  }
#pragma omp target enter data map(to : a) device(99)
}

static void bad_device_in_routine(void) { CHECK(!omp_target_alloc(8, 99)); }

static void too_much_mapped(void) {
  char *huge = (char *)a;
#pragma omp target enter data map(alloc : huge[0 : 1UL << 44])
}

static void too_much_allocated(void) { CHECK(!omp_target_alloc(1UL << 44, 0)); }

static void freed_twice(void) {
  void *block = omp_target_alloc(64, 0);
  omp_target_free(block, 0);
  omp_target_free(block, 0);
}

static void negative_length(void) {
  int length = a[0] - 2, *p = a;
#pragma omp target enter data map(to : p[0 : length])
}

static void null_pointer(void) {
  int *nothing = NULL;
#pragma omp target enter data map(to : nothing[0 : 10])
}

#line 1000
static void extended(void) {
#pragma omp target enter data map(to : a[0 : 500])
#pragma omp target map(tofrom : a[0 : 1000])
  a[0] = 1;
}

static void not_present(void) {
#pragma omp target update to(present : a)
}

static void wild_pointer(void) {
  int *wild = (int *)64;
#pragma omp target teams distribute parallel for is_device_ptr(wild)
  for (int i = 0; i < 1000; i++) wild[i] = i;
}

int main(int argc, char **argv) {
  CHECK_WARNS(bad_device, "bad_input.c:|no device 99|omp_get_num_devices|The host runs it");
  CHECK_ABORTS(bad_device_when_mandatory, "error|bad_input.c:|no device 99");
  CHECK_WARNS(bad_device_in_routine, "omp_target_alloc|no device 99");
  CHECK_ABORTS(too_much_mapped, "bad_input.c:|'huge[0:1UL << 44]'|16.0 TiB|out of memory|Map less");
  CHECK_WARNS(too_much_allocated, "omp_target_alloc|out of memory");
  CHECK_WARNS(freed_twice, "omp_target_free|is not allocated");
  CHECK_ABORTS(negative_length, "'p[0:length]'|-8 bytes|bounds");
  CHECK_ABORTS(null_pointer, "'nothing[0:10]'|null");
  CHECK_ABORTS(extended, "bad_input.c:1002|device 0|'a[0:1000]'|'a[0:500]'|bad_input.c:1001");
  CHECK_ABORTS(not_present, "bad_input.c:|device 0|'a'|present");
  CHECK_ABORTS(wild_pointer, "in wild_pointer at|bad_input.c:|device 0|touched|is mapped");
  return verdict();
}
