// `ferry cc -fopenmp-target-debug` includes this file where it has to pass -nogpulib, under which
// the compiler does not tell the device runtime which messages are compiled in.
#if !defined(__ASSEMBLER__) && defined(__AMDGCN__) && !defined(FERRY_DEBUG_KIND_H)
#define FERRY_DEBUG_KIND_H
#pragma GCC system_header

#pragma omp begin declare target
#ifdef __cplusplus
extern "C"
#endif
    __attribute__((weak)) const unsigned __omp_rtl_debug_kind = FERRY_DEBUG_KIND;
#pragma omp end declare target

#endif
