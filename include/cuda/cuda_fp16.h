// Numbers of 16 bits, alone and in pairs. Each conversion and operation rounds to the nearest.
#pragma once

#include "cuda_runtime.h"

#define __FERRY_BOTH static __host__ __device__ __forceinline__

// It has no constructor to run, so that it can be __shared__.
struct __half {
  __half() = default;
  template <class T, class = typename std::enable_if<std::is_arithmetic<T>::value ||
                                                     std::is_same<T, _Float16>::value>::type>
  constexpr __half(T number) : __value((_Float16)number) {}
  constexpr operator float() const { return __value; }

  _Float16 __value;
};

struct __align__(4) __half2 {
  __half2() = default;
  constexpr __half2(__half low, __half high) : x(low), y(high) {}

  __half x, y;
};

typedef __half half;
typedef __half2 half2;

__FERRY_BOTH __half __float2half(float x) { return x; }
__FERRY_BOTH __half __float2half_rn(float x) { return x; }
__FERRY_BOTH __half __double2half(double x) { return x; }
__FERRY_BOTH __half __int2half_rn(int x) { return x; }
__FERRY_BOTH __half __uint2half_rn(unsigned x) { return x; }
__FERRY_BOTH float __half2float(__half x) { return x; }
__FERRY_DEVICE int __half2int_rn(__half x) { return __float2int_rn(x); }
__FERRY_DEVICE int __half2int_rz(__half x) { return __float2int_rz(x); }
__FERRY_BOTH unsigned short __half_as_ushort(__half x) {
  return __builtin_bit_cast(unsigned short, x);
}
__FERRY_BOTH short __half_as_short(__half x) { return __builtin_bit_cast(short, x); }
__FERRY_BOTH __half __ushort_as_half(unsigned short x) { return __builtin_bit_cast(__half, x); }
__FERRY_BOTH __half __short_as_half(short x) { return __builtin_bit_cast(__half, x); }

__FERRY_BOTH __half2 make_half2(__half low, __half high) { return {low, high}; }
__FERRY_BOTH __half2 __halves2half2(__half low, __half high) { return {low, high}; }
__FERRY_BOTH __half2 __half2half2(__half both) { return {both, both}; }
__FERRY_BOTH __half2 __float2half2_rn(float both) { return {both, both}; }
__FERRY_BOTH __half2 __floats2half2_rn(float low, float high) { return {low, high}; }
__FERRY_BOTH __half2 __float22half2_rn(float2 pair) { return {pair.x, pair.y}; }
__FERRY_BOTH float2 __half22float2(__half2 pair) { return {pair.x, pair.y}; }
__FERRY_BOTH __half __low2half(__half2 pair) { return pair.x; }
__FERRY_BOTH __half __high2half(__half2 pair) { return pair.y; }
__FERRY_BOTH float __low2float(__half2 pair) { return pair.x; }
__FERRY_BOTH float __high2float(__half2 pair) { return pair.y; }

// A GPU has instructions for whole pairs.
typedef _Float16 __ferry_halves __attribute__((ext_vector_type(2)));
__FERRY_BOTH __ferry_halves __ferry_open(__half2 pair) {
  return __builtin_bit_cast(__ferry_halves, pair);
}
__FERRY_BOTH __half2 __ferry_close(__ferry_halves pair) {
  return __builtin_bit_cast(__half2, pair);
}

#define __FERRY_ARITHMETIC(name, name_for_pairs, sign)                                             \
  __FERRY_BOTH __half name(__half x, __half y) { return x.__value sign y.__value; }                \
  __FERRY_BOTH __half operator sign(__half x, __half y) { return name(x, y); }                     \
  __FERRY_BOTH __half &operator sign## = (__half & x, __half y) { return x = name(x, y); }         \
  __FERRY_BOTH __half2 name_for_pairs(__half2 x, __half2 y) {                                      \
    return __ferry_close(__ferry_open(x) sign __ferry_open(y));                                    \
  }                                                                                                \
  __FERRY_BOTH __half2 operator sign(__half2 x, __half2 y) { return name_for_pairs(x, y); }        \
  __FERRY_BOTH __half2 &operator sign## = (__half2 & x, __half2 y) {                               \
    return x = name_for_pairs(x, y);                                                               \
  }
__FERRY_ARITHMETIC(__hadd, __hadd2, +)
__FERRY_ARITHMETIC(__hsub, __hsub2, -)
__FERRY_ARITHMETIC(__hmul, __hmul2, *)
__FERRY_ARITHMETIC(__hdiv, __h2div, /)

__FERRY_DEVICE __half __hfma(__half x, __half y, __half z) {
  return __builtin_elementwise_fma(x.__value, y.__value, z.__value);
}
__FERRY_DEVICE __half2 __hfma2(__half2 x, __half2 y, __half2 z) {
  return __ferry_close(
      __builtin_elementwise_fma(__ferry_open(x), __ferry_open(y), __ferry_open(z)));
}

// The form for pairs gives 1 or 0 in each half.
#define __FERRY_COMPARISON(name, result)                                                           \
  __FERRY_BOTH bool name(__half x, __half y) { return result; }                                    \
  __FERRY_BOTH __half2 name##2(__half2 x, __half2 y) { return {name(x.x, y.x), name(x.y, y.y)}; }
__FERRY_COMPARISON(__heq, x == y)
__FERRY_COMPARISON(__hne, x<y || x> y)
__FERRY_COMPARISON(__hlt, x < y)
__FERRY_COMPARISON(__hle, x <= y)
__FERRY_COMPARISON(__hgt, x > y)
__FERRY_COMPARISON(__hge, x >= y)
__FERRY_BOTH bool __hisnan(__half x) { return (__half_as_ushort(x) & 0x7fff) > 0x7c00; }

#define __FERRY_EXTREME(name, function)                                                            \
  __FERRY_DEVICE __half name(__half x, __half y) { return function(x, y); }                        \
  __FERRY_DEVICE __half2 name##2(__half2 x, __half2 y) { return {name(x.x, y.x), name(x.y, y.y)}; }
__FERRY_EXTREME(__hmin, fminf)
__FERRY_EXTREME(__hmax, fmaxf)

__FERRY_BOTH __half __hneg(__half x) { return -x.__value; }
__FERRY_BOTH __half2 __hneg2(__half2 x) { return __ferry_close(-__ferry_open(x)); }
__FERRY_BOTH __half operator-(__half x) { return __hneg(x); }
__FERRY_BOTH __half2 operator-(__half2 x) { return __hneg2(x); }
__FERRY_BOTH __half __habs(__half x) { return __builtin_elementwise_abs(x.__value); }
__FERRY_BOTH __half2 __habs2(__half2 x) { return {__habs(x.x), __habs(x.y)}; }

#define __FERRY_IN_FLOAT(name)                                                                     \
  __FERRY_DEVICE __half h##name(__half x) { return name##f(x); }                                   \
  __FERRY_DEVICE __half2 h2##name(__half2 x) { return {h##name(x.x), h##name(x.y)}; }
__FERRY_IN_FLOAT(exp)
__FERRY_IN_FLOAT(exp2)
__FERRY_IN_FLOAT(log)
__FERRY_IN_FLOAT(log2)
__FERRY_IN_FLOAT(sqrt)
__FERRY_IN_FLOAT(rsqrt)
__FERRY_IN_FLOAT(sin)
__FERRY_IN_FLOAT(cos)
__FERRY_IN_FLOAT(floor)
__FERRY_IN_FLOAT(ceil)

__FERRY_DEVICE __half atomicAdd(__half *address, __half value) {
  return atomicAdd(&address->__value, value.__value);
}
__FERRY_DEVICE __half2 atomicAdd(__half2 *address, __half2 value) {
  return {atomicAdd(&address->x, value.x), atomicAdd(&address->y, value.y)};
}
