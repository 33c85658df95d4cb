// init, use and destroy each wait for the slow nowait kernel that they depend on.
// clang 16 writes invalid IR for an interop init with a depend clause.
// UNSUPPORTED: clang-16
// RUN: %cc -O2 %s -o %t && %run %t
// RUN: %run env LIBOMP_USE_HIDDEN_HELPER_TASK=0 %t
// RUN: %if cpu && !own-runner %{ %run ferry run %t %}
#include "check.h"

static int value;

static void slowly_set(int to) {
#pragma omp target nowait depend(out : value) map(tofrom : value)
  {
    for (volatile int spin = 0; spin < 2000000; spin++) {
    }
    value = to;
  }
}

static void properties(omp_interop_t object) {
  int code = 99;
  CHECK_EQUAL(omp_get_interop_int(object, omp_ipr_device_num, &code), omp_get_default_device());
  CHECK_EQUAL(code, omp_irc_success);
  CHECK(!omp_get_interop_ptr(object, omp_ipr_device_num, &code) && code == omp_irc_type_int);
  CHECK(!omp_get_interop_ptr(object, omp_ipr_platform, &code) && code == omp_irc_no_value);
  CHECK(!omp_get_interop_int(object, omp_ipr_first - 1, &code) && code == omp_irc_out_of_range);
  CHECK(!omp_get_interop_str(omp_interop_none, omp_ipr_fr_name, &code) && code == omp_irc_empty);
  CHECK(!strcmp(omp_get_interop_name(object, omp_ipr_targetsync), "targetsync"));
  CHECK(!strcmp(omp_get_interop_type_desc(object, omp_ipr_device_num), "int"));
  CHECK(strstr(omp_get_interop_rc_desc(object, omp_irc_empty), "omp_interop_none"));
  CHECK_EQUAL(omp_get_num_interop_properties(object), 0);
}

int main(void) {
  omp_interop_t object = omp_interop_none;
  slowly_set(1);
#pragma omp interop init(targetsync : object) depend(in : value)
  CHECK_EQUAL(value, 1);
  properties(object);
  slowly_set(2);
#pragma omp interop use(object) depend(in : value)
  CHECK_EQUAL(value, 2);
  slowly_set(3);
#pragma omp interop use(object) depend(inout : value) nowait
  slowly_set(4);
#pragma omp interop destroy(object) depend(in : value)
  CHECK_EQUAL(value, 4);
  CHECK(object == omp_interop_none);

#pragma omp interop init(target : object) device(omp_get_initial_device())
  CHECK(object == omp_interop_none);
#pragma omp interop destroy(object)
  return verdict();
}
