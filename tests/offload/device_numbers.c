// -1 names the host in a device clause, as it does in a routine. omp_invalid_device ends the
// program wherever it is used.
// RUN: %cc -O1 -fopenmp-version=52 %s -o %t && %run %t
#include "check.h"

void *llvm_omp_target_alloc_host(size_t size, int device);

static const int constant_host = -1;
static int host = -1, invalid = omp_invalid_device, data[8];

static void host_in_clauses(void) {
  int on_host[4] = {0};
#pragma omp target device(host) map(tofrom : on_host)
  on_host[0] = omp_is_initial_device();
#pragma omp target device(constant_host) map(tofrom : on_host)
  on_host[1] = omp_is_initial_device();
#pragma omp target device((long)host) map(tofrom : on_host) nowait
  on_host[2] = omp_is_initial_device();
#pragma omp taskwait
  omp_set_default_device(host);
#pragma omp target map(tofrom : on_host)
  on_host[3] = omp_is_initial_device();
  omp_set_default_device(0);
  for (int i = 0; i < 4; i++) CHECK_EQUAL(on_host[i], 1);

#pragma omp target data map(data) device(constant_host)
#pragma omp target data map(data) device(host)
  CHECK(!is_present(data));
  omp_interop_t object = omp_interop_none;
#pragma omp interop init(targetsync : object) device(host)
  CHECK(object == omp_interop_none);
}

static void in_target(void) {
#pragma omp target device(invalid)
  data[0] = 1;
}

static void in_update(void) {
#pragma omp target update to(data) device(invalid)
}

static void as_default(void) {
  omp_set_default_device(invalid);
#pragma omp target enter data map(to : data)
}

static void while_disabled(void) {
  setenv("OMP_TARGET_OFFLOAD", "disabled", 1);
  in_target();
}

static void in_interop(void) {
  omp_interop_t object = omp_interop_none;
#pragma omp interop init(targetsync : object) device(invalid)
}

static void in_alloc(void) { omp_target_alloc(4, invalid); }
static void in_alloc_host(void) { llvm_omp_target_alloc_host(4, invalid); }
static void in_is_present(void) { omp_target_is_present(data, invalid); }
static void in_copy(void) { omp_target_memcpy(data, data + 1, 4, 0, 0, host, invalid); }
static void with_nothing_to_do(void) { omp_target_free(NULL, invalid); }
static void in_pause(void) { omp_pause_resource(omp_pause_soft, invalid); }

int main(int argc, char **argv) {
  CHECK_ABORTS(in_target, "error|device_numbers.c:|omp_invalid_device");
  CHECK_ABORTS(in_update, "device_numbers.c:|omp_invalid_device");
  CHECK_ABORTS(as_default, "device_numbers.c:|omp_invalid_device");
  CHECK_ABORTS(while_disabled, "device_numbers.c:|omp_invalid_device");
  CHECK_ABORTS(in_interop, "interop|omp_invalid_device");
  CHECK_ABORTS(in_alloc, "omp_target_alloc|omp_invalid_device");
  CHECK_ABORTS(in_alloc_host, "llvm_omp_target_alloc_host|omp_invalid_device");
  CHECK_ABORTS(in_is_present, "omp_target_is_present|omp_invalid_device");
  CHECK_ABORTS(in_copy, "omp_target_memcpy|omp_invalid_device");
  CHECK_ABORTS(with_nothing_to_do, "omp_target_free|omp_invalid_device");
  CHECK_ABORTS(in_pause, "omp_pause_resource|omp_invalid_device");
  host_in_clauses();
  CHECK(!omp_get_uid_from_device(invalid));
  return verdict();
}
