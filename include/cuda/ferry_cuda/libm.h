// The mathematics of device code: clang's, for the vendor of this pass.
#pragma once

// These must come before the host's <cmath>, whose constexpr functions would claim the device too.
#include <__clang_cuda_math_forward_declares.h>

#include <climits>
#include <cmath>
#include <cstdlib>
#include <type_traits>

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
__FERRY_DEVICE long long __float2ll_rn(float x);
#define __FERRY_CLASS(name, T, builtin)                                                            \
  __FERRY_DEVICE int name(T x) { return __builtin_##builtin(x); }
__FERRY_CLASS(__isfinited, double, isfinite)
__FERRY_CLASS(__finitef, float, isfinite)
__FERRY_CLASS(__isinf, double, isinf)
__FERRY_CLASS(__isinff, float, isinf)
__FERRY_CLASS(__isnan, double, isnan)
__FERRY_CLASS(__isnanf, float, isnan)
__FERRY_CLASS(__signbitd, double, signbit)
__FERRY_CLASS(__signbitf, float, signbit)
__FERRY_DEVICE double nan(const char *) { return __builtin_nan(""); }
__FERRY_DEVICE float nanf(const char *) { return __builtin_nanf(""); }

#include <__clang_cuda_math.h>

#include <__clang_cuda_cmath.h>
#else
#define __HIP__ 1
#include <__clang_hip_libdevice_declares.h>

// These are plain operators there, which the compiler may fuse or reorder.
#define __fadd_rn __ferry_unused_fadd_rn
#define __fsub_rn __ferry_unused_fsub_rn
#define __fmul_rn __ferry_unused_fmul_rn
#define __fdiv_rn __ferry_unused_fdiv_rn
#define __dadd_rn __ferry_unused_dadd_rn
#define __dsub_rn __ferry_unused_dsub_rn
#define __dmul_rn __ferry_unused_dmul_rn
#define __ddiv_rn __ferry_unused_ddiv_rn
#include <__clang_hip_math.h>
#undef __fadd_rn
#undef __fsub_rn
#undef __fmul_rn
#undef __fdiv_rn
#undef __dadd_rn
#undef __dsub_rn
#undef __dmul_rn
#undef __ddiv_rn

#include <__clang_hip_cmath.h>
#endif
#pragma pop_macro("CUDA_VERSION")
#pragma pop_macro("__HIP__")
#pragma pop_macro("__CUDA__")

#include <__clang_cuda_complex_builtins.h>

#ifdef __AMDGCN__
#define __FERRY_EXACT(name, T, operation)                                                          \
  __FERRY_DEVICE T name(T x, T y) {                                                                \
    _Pragma("clang fp contract(off) reassociate(off) reciprocal(off)") return x operation y;       \
  }
#define __FERRY_ROUNDED(letter, T)                                                                 \
  __FERRY_EXACT(__##letter##add_rn, T, +)                                                          \
  __FERRY_EXACT(__##letter##sub_rn, T, -)                                                          \
  __FERRY_EXACT(__##letter##mul_rn, T, *)                                                          \
  __FERRY_EXACT(__##letter##div_rn, T, /)
__FERRY_ROUNDED(f, float)
__FERRY_ROUNDED(d, double)
#else
// What AMD's headers have and NVIDIA's lack.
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
__FERRY_DEVICE void __sincosf(float x, float *sine, float *cosine) {
  __nv_fast_sincosf(x, sine, cosine);
}
__FERRY_DEVICE float __frsqrt_rn(float x) { return __nv_frsqrt_rn(x); }

// Each is rounded by itself in the direction that it names, whatever the compiler's options.
#define __FERRY_DIRECTED(name, T, parameters, arguments)                                           \
  __FERRY_DEVICE T __##name##_rn parameters { return __nv_##name##_rn arguments; }                 \
  __FERRY_DEVICE T __##name##_rz parameters { return __nv_##name##_rz arguments; }                 \
  __FERRY_DEVICE T __##name##_ru parameters { return __nv_##name##_ru arguments; }                 \
  __FERRY_DEVICE T __##name##_rd parameters { return __nv_##name##_rd arguments; }
#define __FERRY_ROUNDED(letter, T, fused)                                                          \
  __FERRY_DIRECTED(letter##add, T, (T x, T y), (x, y))                                             \
  __FERRY_DIRECTED(letter##sub, T, (T x, T y), (x, y))                                             \
  __FERRY_DIRECTED(letter##mul, T, (T x, T y), (x, y))                                             \
  __FERRY_DIRECTED(letter##div, T, (T x, T y), (x, y))                                             \
  __FERRY_DIRECTED(letter##rcp, T, (T x), (x))                                                     \
  __FERRY_DIRECTED(letter##sqrt, T, (T x), (x))                                                    \
  __FERRY_DIRECTED(fused, T, (T x, T y, T z), (x, y, z))
__FERRY_ROUNDED(f, float, fmaf)
__FERRY_ROUNDED(d, double, fma)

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

// `min(n, blockDim.x)` and `max(x, 0.0)` are everyday CUDA.
template <class X, class Y>
using __ferry_mixed =
    typename std::enable_if<std::is_arithmetic<X>::value && std::is_arithmetic<Y>::value &&
                                !std::is_same<X, Y>::value,
                            decltype(X() + Y())>::type;
#define __FERRY_MIXED(name)                                                                        \
  template <class X, class Y> __host__ __FERRY_DEVICE __ferry_mixed<X, Y> name(X x, Y y) {         \
    return __builtin_elementwise_##name((__ferry_mixed<X, Y>)x, (__ferry_mixed<X, Y>)y);           \
  }
__FERRY_MIXED(min)
__FERRY_MIXED(max)

// AMD's headers would compare these as doubles.
__host__ __FERRY_DEVICE unsigned min(int x, unsigned y) { return (unsigned)x < y ? x : y; }
__host__ __FERRY_DEVICE unsigned min(unsigned x, int y) { return min(y, x); }
__host__ __FERRY_DEVICE unsigned max(int x, unsigned y) { return (unsigned)x > y ? x : y; }
__host__ __FERRY_DEVICE unsigned max(unsigned x, int y) { return max(y, x); }
