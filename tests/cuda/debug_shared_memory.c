// With full debug information, a kernel has room for the shared variables of what it calls: these
// 8 KiB, after the 1 KiB that the GPU keeps for itself.
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %cc -O0 -g %s -o program -Wl,--save-temps -Xoffload-linker --save-temps
// RUN: readelf -SW program*.img | FileCheck %s
// CHECK: .nv.shared.{{.*}}_main_l{{.*}} NOBITS {{[0-9a-f]+ [0-9a-f]+ 002[4-9a-f]..}}

#include <omp.h>

#pragma omp begin declare target
__attribute__((loader_uninitialized)) static char tile[8192];
#pragma omp allocate(tile) allocator(omp_pteam_mem_alloc)

static int through_tile(int place) {
  tile[place] = 1;
  return tile[sizeof tile - 1];
}
#pragma omp end declare target

int main(void) {
  int got = 0;
#pragma omp target map(got)
  got = through_tile(8191);
  return got != 1;
}
