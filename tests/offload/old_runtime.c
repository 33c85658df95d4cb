// A program that needs an old libomptarget runs under `ferry run`.
// It is linked against a stand-in with that soname and version, which is gone when it runs.
// REQUIRES: clang-15 || clang-16
// RUN: rm -rf %t.lib && mkdir %t.lib && cp %build/lib/ferry/clang-16/*.a %t.lib
// RUN: nm -Dj --defined-only %build/lib/libferry.so.1 \
// RUN:   | sed -nE 's/^((__tgt_|__kmpc_|omp_target)[a-z_]*)@.*/void \1(void) {}/p' > %t.lib/stand_in.c
// RUN: cc -shared -fPIC %t.lib/stand_in.c -o %t.lib/libomptarget.so \
// RUN:   -Wl,--version-script=%source/src/openmp/abi/exports.map \
// RUN:   -Wl,-soname,libomptarget.so.%if clang-15 %{15%} %else %{16%}
// RUN: %compiler -O2 -fopenmp -fopenmp-targets=x86_64-pc-linux-gnu -L%t.lib %s -o %t \
// RUN:   -I%S/../support -I%build/lib/ferry/include/openmp
// RUN: rm -r %t.lib && ferry run %t
#include "check.h"

#include <stdint.h>

int __tgt_target_kernel(void *place, int64_t device, int32_t teams, int32_t threads, void *key,
                        void *arguments);

extern struct {
  void *key;
  const char *name;
  uint64_t size, flags;
} __start_omp_offloading_entries[];

void add_one(int *counter) {
#pragma omp target map(tofrom : counter[0 : 1])
  ++*counter;
}

static void *key_of_add_one(void) {
  int i = 0;
  while (!strstr(__start_omp_offloading_entries[i].name, "add_one")) i++;
  return __start_omp_offloading_entries[i].key;
}

static void unknown_version(void) {
  uint32_t arguments[26] = {77};
  __tgt_target_kernel(NULL, -1, -1, 0, key_of_add_one(), arguments);
}

int main(int argc, char **argv) {
  CHECK_ABORTS(unknown_version, "add_one|version 77");
  int counter = 0;
  add_one(&counter);
  CHECK_EQUAL(counter, 1);
#pragma omp target enter data map(to : counter)
  add_one(&counter);
  CHECK_EQUAL(counter, 1);
#pragma omp target exit data map(from : counter)
  CHECK_EQUAL(counter, 2);
  return verdict();
}
