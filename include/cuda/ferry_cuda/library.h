// The C library and the arithmetic of device code. libm is clang's, for the vendor of this pass.
#pragma once

// These must come before the host's <cmath>, whose constexpr functions would claim the device too.
#include <__clang_cuda_math_forward_declares.h>

#include <climits>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>

extern "C" {
__device__ int printf(const char *format, ...);
__device__ void *malloc(size_t size) noexcept;
__device__ void free(void *memory) noexcept;
__device__ __attribute__((noreturn)) void __assert_fail(const char *condition, const char *file,
                                                        unsigned line,
                                                        const char *function) noexcept;
}

// Each vendor's headers insist on its own language, though they need nothing of it.
#pragma push_macro("__CUDA__")
#pragma push_macro("__HIP__")
#pragma push_macro("CUDA_VERSION")
#undef __CUDA__
#undef __HIP__
#undef CUDA_VERSION
#ifndef __AMDGCN__
#define __CUDA__ 1
#define CUDA_VERSION 12000
#include <__clang_cuda_libdevice_declares.h>

// The next two headers expect these of one that only NVIDIA's own compilation can read.
__FERRY_DEVICE long long __float2ll_rn(float x) { return __nv_float2ll_rn(x); }
__FERRY_DEVICE int __isfinited(double x) { return __nv_isfinited(x); }
__FERRY_DEVICE int __signbitd(double x) { return __nv_signbitd(x); }

#include <__clang_cuda_math.h>

#include <__clang_cuda_cmath.h>
#else
#define __HIP__ 1
#include <__clang_hip_libdevice_declares.h>

#include <__clang_hip_math.h>

#include <__clang_hip_cmath.h>
#endif
#pragma pop_macro("CUDA_VERSION")
#pragma pop_macro("__HIP__")
#pragma pop_macro("__CUDA__")

#include <__clang_cuda_complex_builtins.h>

// What AMD's headers have and NVIDIA's lack.
#ifndef __AMDGCN__
#define __FERRY_FAST(name)                                                                         \
  __FERRY_DEVICE float __##name(float x) { return __nv_fast_##name(x); }
__FERRY_FAST(sinf)
__FERRY_FAST(cosf)
__FERRY_FAST(tanf)
__FERRY_FAST(expf)
__FERRY_FAST(exp10f)
__FERRY_FAST(logf)
__FERRY_FAST(log2f)
__FERRY_FAST(log10f)
__FERRY_DEVICE float __powf(float x, float y) { return __nv_fast_powf(x, y); }
__FERRY_DEVICE float __fdividef(float x, float y) { return __nv_fast_fdividef(x, y); }
__FERRY_DEVICE float __saturatef(float x) { return fminf(fmaxf(x, 0), 1); }

#define __FERRY_EXTREMES(T)                                                                        \
  __host__ __FERRY_DEVICE T min(T x, T y) { return __builtin_elementwise_min(x, y); }              \
  __host__ __FERRY_DEVICE T max(T x, T y) { return __builtin_elementwise_max(x, y); }
__FERRY_EXTREMES(unsigned)
__FERRY_EXTREMES(long)
__FERRY_EXTREMES(unsigned long)
__FERRY_EXTREMES(long long)
__FERRY_EXTREMES(unsigned long long)
__FERRY_EXTREMES(float)
__FERRY_EXTREMES(double)
static inline int min(int x, int y) { return x < y ? x : y; }
static inline int max(int x, int y) { return x > y ? x : y; }
#endif

// `min(n, blockDim.x)` is everyday CUDA.
__FERRY_DEVICE unsigned min(int x, unsigned y) { return min((unsigned)x, y); }
__FERRY_DEVICE unsigned min(unsigned x, int y) { return min(x, (unsigned)y); }
__FERRY_DEVICE unsigned max(int x, unsigned y) { return max((unsigned)x, y); }
__FERRY_DEVICE unsigned max(unsigned x, int y) { return max(x, (unsigned)y); }

__FERRY_DEVICE void *memcpy(void *to, const void *from, size_t size) {
  return __builtin_memcpy(to, from, size);
}
__FERRY_DEVICE void *memset(void *to, int byte, size_t size) {
  return __builtin_memset(to, byte, size);
}

__FERRY_DEVICE int __popc(unsigned x) { return __builtin_popcountg(x); }
__FERRY_DEVICE int __popcll(unsigned long long x) { return __builtin_popcountg(x); }
__FERRY_DEVICE int __clz(unsigned x) { return __builtin_clzg(x, 32); }
__FERRY_DEVICE int __clzll(unsigned long long x) { return __builtin_clzg(x, 64); }
__FERRY_DEVICE int __ffs(unsigned x) { return __builtin_ctzg(x, -1) + 1; }
__FERRY_DEVICE int __ffsll(unsigned long long x) { return __builtin_ctzg(x, -1) + 1; }
__FERRY_DEVICE unsigned __brev(unsigned x) { return __builtin_bitreverse32(x); }
__FERRY_DEVICE void __trap() { __builtin_trap(); }
template <class T> __FERRY_DEVICE T __ldg(const T *address) { return *address; }

#define __FERRY_SAME_BITS(name, From, To)                                                          \
  __FERRY_DEVICE To name(From x) { return __builtin_bit_cast(To, x); }
__FERRY_SAME_BITS(__float_as_int, float, int)
__FERRY_SAME_BITS(__float_as_uint, float, unsigned)
__FERRY_SAME_BITS(__int_as_float, int, float)
__FERRY_SAME_BITS(__uint_as_float, unsigned, float)
__FERRY_SAME_BITS(__double_as_longlong, double, long long)
__FERRY_SAME_BITS(__longlong_as_double, long long, double)
