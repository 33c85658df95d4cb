// A library has no code for the device. The host may run its regions only while the variables of
// the two agree.
// REQUIRES: cpu, since-22
// RUN: %cc -O2 %s -rdynamic -o %t
// RUN: ferry cc --for=sim -O2 -fPIC -shared -DLIBRARY %s -o %t.so
// RUN: %run env LIBRARY=%t.so %t
#ifdef LIBRARY
void add(int *total, int amount) {
#pragma omp target map(total[0 : 1])
  *total += amount;
}
#else
#include "check.h"

#include <dlfcn.h>

#pragma omp declare target
int state = 1;
#pragma omp end declare target

// Counting the devices first keeps the CPU device the default one.
static void add_in_library(int *total, int amount) {
  omp_get_num_devices();
  ((void (*)(int *, int))dlsym(dlopen(getenv("LIBRARY"), RTLD_NOW), "add"))(total, amount);
}

static void variables_agree(void) {
  int total = 0;
  add_in_library(&total, 2);
#pragma omp target map(total)
  total += state;
  CHECK_EQUAL(total, 3);
}

static void changed_on_device(void) {
#pragma omp target
  state = 42;
  add_in_library(&state, 1);
}

static void changed_on_host(void) {
  if (freopen("/dev/null", "w", stderr)) add_in_library(&state, 1);
  dup2(STDOUT_FILENO, STDERR_FILENO);
#pragma omp target
  state++;
}

int main(int argc, char **argv) {
  CHECK_WARNS(variables_agree, "no image|The host runs it");
  CHECK_ABORTS(changed_on_device, "'state' has another value on the device|no image");
  CHECK_ABORTS(changed_on_host, "'state' has another value on the host|same --for");
  return verdict();
}
#endif
