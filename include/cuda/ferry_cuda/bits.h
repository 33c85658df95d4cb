// Intrinsics on integers and on the bits of numbers, and conversions.
#pragma once

#include <limits>

__FERRY_DEVICE int __popc(unsigned x) { return __builtin_popcountg(x); }
__FERRY_DEVICE int __popcll(unsigned long long x) { return __builtin_popcountg(x); }
__FERRY_DEVICE int __clz(unsigned x) { return __builtin_clzg(x, 32); }
__FERRY_DEVICE int __clzll(unsigned long long x) { return __builtin_clzg(x, 64); }
__FERRY_DEVICE int __ffs(unsigned x) { return __builtin_ctzg(x, -1) + 1; }
__FERRY_DEVICE int __ffsll(unsigned long long x) { return __builtin_ctzg(x, -1) + 1; }
__FERRY_DEVICE unsigned __brev(unsigned x) { return __builtin_bitreverse32(x); }
__FERRY_DEVICE unsigned long long __brevll(unsigned long long x) {
  return __builtin_bitreverse64(x);
}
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

__FERRY_DEVICE int __double2loint(double x) { return (int)__double_as_longlong(x); }
__FERRY_DEVICE int __double2hiint(double x) { return (int)(__double_as_longlong(x) >> 32); }
__FERRY_DEVICE double __hiloint2double(int high, int low) {
  return __longlong_as_double((unsigned long long)high << 32 | (unsigned)low);
}

#define __FERRY_HIGH_HALF(name, T, Wide)                                                           \
  __FERRY_DEVICE T name(T x, T y) { return (T)((Wide)x * y >> 8 * sizeof x); }
__FERRY_HIGH_HALF(__mulhi, int, long long)
__FERRY_HIGH_HALF(__umulhi, unsigned, unsigned long long)
__FERRY_HIGH_HALF(__mul64hi, long long, __int128)
__FERRY_HIGH_HALF(__umul64hi, unsigned long long, unsigned __int128)

__FERRY_DEVICE int __mul24(int x, int y) {
  return (int)((unsigned)((int)((unsigned)x << 8) >> 8) * (unsigned)((int)((unsigned)y << 8) >> 8));
}
__FERRY_DEVICE unsigned __umul24(unsigned x, unsigned y) { return (x & 0xffffff) * (y & 0xffffff); }

__FERRY_DEVICE unsigned __sad(int x, int y, unsigned sum) {
  return sum + (x < y ? (unsigned)y - (unsigned)x : (unsigned)x - (unsigned)y);
}
__FERRY_DEVICE unsigned __usad(unsigned x, unsigned y, unsigned sum) {
  return sum + (x < y ? y - x : x - y);
}

__FERRY_DEVICE unsigned __funnelshift_l(unsigned low, unsigned high, unsigned by) {
  return __builtin_elementwise_fshl(high, low, by);
}
__FERRY_DEVICE unsigned __funnelshift_r(unsigned low, unsigned high, unsigned by) {
  return __builtin_elementwise_fshr(high, low, by);
}

// Each of the four low digits of `choices` picks one of the eight bytes.
__FERRY_DEVICE unsigned __byte_perm(unsigned low, unsigned high, unsigned choices) {
  unsigned long long bytes = (unsigned long long)high << 32 | low;
  unsigned result = 0;
  for (int i = 0; i < 4; i++) result |= (bytes >> 8 * (choices >> 4 * i & 7) & 0xff) << 8 * i;
  return result;
}

// What the integer cannot hold becomes its nearest value, and a NaN becomes 0.
template <class Integer, class Real> __FERRY_DEVICE Integer __ferry_saturate(Real whole) {
  constexpr Integer least = std::numeric_limits<Integer>::min(),
                    most = std::numeric_limits<Integer>::max();
  if (whole != whole) return 0;
  return whole <= (Real)least ? least : whole >= (Real)most ? most : (Integer)whole;
}

#define __FERRY_TO_INTEGER(name, Real, Integer, rounding)                                          \
  __FERRY_DEVICE Integer name(Real x) {                                                            \
    return __ferry_saturate<Integer>(__builtin_elementwise_##rounding(x));                         \
  }
#define __FERRY_CONVERSIONS(Real, name, Integer)                                                   \
  __FERRY_TO_INTEGER(__##Real##2##name##_rn, Real, Integer, rint)                                  \
  __FERRY_TO_INTEGER(__##Real##2##name##_rz, Real, Integer, trunc)                                 \
  __FERRY_TO_INTEGER(__##Real##2##name##_ru, Real, Integer, ceil)                                  \
  __FERRY_TO_INTEGER(__##Real##2##name##_rd, Real, Integer, floor)                                 \
  __FERRY_DEVICE Real __##name##2##Real##_rn(Integer x) { return (Real)x; }
#define __FERRY_ALL_CONVERSIONS(Real)                                                              \
  __FERRY_CONVERSIONS(Real, int, int)                                                              \
  __FERRY_CONVERSIONS(Real, uint, unsigned)                                                        \
  __FERRY_CONVERSIONS(Real, ll, long long)                                                         \
  __FERRY_CONVERSIONS(Real, ull, unsigned long long)
__FERRY_ALL_CONVERSIONS(float)
__FERRY_ALL_CONVERSIONS(double)
__FERRY_DEVICE float __double2float_rn(double x) { return (float)x; }
