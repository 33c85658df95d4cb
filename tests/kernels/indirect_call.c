// Calls of `indirect` functions through the host's addresses. The device's versions run.
// RUN: %cc -O2 %if grid %{ -DON_GRID %} %s -o %t && %run %t
#include "check.h"

typedef int Function(int);

int factor = 1;
#pragma omp declare target to(factor)

int scale(int x) { return factor * x; }
int shift(int x) { return factor + x; }
#pragma omp declare target to(scale, shift) indirect

static int negate(int x) { return -x; }
static int host_only(int x) { return factor - x; }

static int call_on_device(Function *function) {
  int got = 0;
#pragma omp target map(from : got) firstprivate(function)
  got = function(2);
  return got;
}

static void from_a_mapped_table(void) {
  Function *table[3] = {scale, shift};
  int got[3];
#pragma omp target map(to : table) map(from : got)
  {
    table[2] = negate;
#pragma omp parallel for
    for (int i = 0; i < 3; i++) got[i] = table[i](2);
  }
  CHECK(got[0] == 84 && got[1] == 44 && got[2] == -2);
}

static void captured_pointer_is_the_devices(void) {
  Function *function = scale;
  int is_same = 0;
#pragma omp target map(from : is_same)
  is_same = function == scale;
  CHECK(is_same);
}

static void no_device_version(void) { call_on_device(host_only); }

int main(int argc, char **argv) {
#ifdef ON_GRID
  CHECK_ABORTS(no_device_version, "no version of that function|declare target indirect");
#else
  CHECK_EQUAL(call_on_device(host_only), -1);
#endif
#pragma omp target
  factor = 42;
  CHECK_EQUAL(call_on_device(scale), 84);
  from_a_mapped_table();
  captured_pointer_is_the_devices();
  return verdict();
}
