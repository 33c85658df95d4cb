// What a GPU cannot link is refused with the user's line, and by its simulator in the same words.
// RUN: not %cxx -O0 %s -o %t 2>&1 | FileCheck %s --implicit-check-not='ferry: ' --implicit-check-not=PLEASE
// RUN: %if sim64 %{ not ferry c++ --for=gfx90a -O2 %s -o %t 2>&1 | FileCheck %s --implicit-check-not='ferry: ' --implicit-check-not=PLEASE %}
// RUN: %if sim && cuda-toolkit %{ not ferry c++ --for=sm_90 -O2 %s -o %t 2>&1 | FileCheck %s --implicit-check-not='ferry: ' --implicit-check-not=PLEASE %}
// RUN: not %cxx -DASSEMBLY %s -o %t 2>&1 | FileCheck %s --check-prefix=ASSEMBLY
#include <algorithm>
#include <omp.h>
#include <unistd.h>

#pragma omp begin declare target
struct Item {
  int key;
};
bool operator<(const Item &, const Item &);
extern int elsewhere;
static volatile char large[70000] __attribute__((loader_uninitialized));
#pragma omp allocate(large) allocator(omp_pteam_mem_alloc)
#pragma omp end declare target

int main(int argc, char **argv) {
  Item items[2] = {{argc}, {2}};
#ifdef ASSEMBLY
#pragma omp target
  {
#if defined __NVPTX__ || defined __AMDGCN__
    // ASSEMBLY: ferry: error: {{.*}}refusals.cpp:[[@LINE+1]]: the simulator lacks the inline assembly "nop;"
    __asm__ volatile("nop;");
#endif
  }
#else
#pragma omp target map(argc, items)
  {
    // CHECK-DAG: ferry: error: {{.*}}refusals.cpp:[[@LINE+1]]: undefined reference to 'operator<(Item const&, Item const&)' in device code. Put its definition under `declare target`
    const Item &least = std::min(items[0], items[1]);
    argc = least.key;
    // CHECK-DAG: ferry: error: {{.*}}refusals.cpp:[[@LINE+1]]: undefined reference to 'elsewhere' in device code.{{.*}}static archive
    argc += elsewhere;
    // CHECK-DAG: ferry: error: {{.*}}refusals.cpp:[[@LINE+1]]: undefined reference to 'getppid' in device code. That part of the C library
    argc += getppid();
  }
  // CHECK-DAG: ferry: error: {{.*}}refusals.cpp:{{[0-9]+}}: the kernel has {{[0-9]+}} bytes of shared variables, and the limit is
#pragma omp target map(argc)
  large[argc] = 1;
#endif
  return argc;
}
