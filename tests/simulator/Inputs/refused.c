// Device code that cannot be linked, in the way that a macro picks.
#include <omp.h>

#pragma omp begin declare target
int missing(void);
static volatile char large[70000];
#pragma omp allocate(large) allocator(omp_pteam_mem_alloc)
#pragma omp end declare target

int main(int argc, char **argv) {
#pragma omp target map(argc)
  {
#ifndef __NVPTX__
    argc = 0;
#elif defined UNDEFINED
    argc = missing();
#elif defined ASSEMBLY
    __asm__ volatile("membar.gl;" : "+r"(argc));
#else
    large[argc] = 1;
#endif
  }
  return argc;
}
