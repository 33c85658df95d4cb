// Conversions between integers of 128 bits and floating types.
#include "device/library/library.h"

// The leading 64 bits, of which the last is set if any later one is. They round as the whole does.
static uint64_t leading_bits(Uint128 n, int *shift) {
  uint64_t high = (uint64_t)(n >> 64);
  *shift = high ? 64 - __builtin_clzll(high) : 0;
  return (uint64_t)(n >> *shift) | ((n & (((Uint128)1 << *shift) - 1)) != 0);
}

#define FROM_INTEGER(T, f)                                                                         \
  T __ferry_from_unsigned##f(Uint128 n) {                                                          \
    int shift;                                                                                     \
    T leading = (T)leading_bits(n, &shift);                                                        \
    return leading * (T)power_of_two(shift);                                                       \
  }                                                                                                \
  T __ferry_from_signed##f(__int128 n) {                                                           \
    T size = __ferry_from_unsigned##f(n < 0 ? -(Uint128)n : (Uint128)n);                           \
    return n < 0 ? -size : size;                                                                   \
  }
FROM_INTEGER(double, )
FROM_INTEGER(float, f)

// For signed and unsigned results alike.
Uint128 __ferry_to_integer(double x) {
  double size = __builtin_fabs(x), high = __builtin_trunc(size * 0x1p-64);
  Uint128 n = (Uint128)(uint64_t)high << 64 | (uint64_t)(size - high * 0x1p64);
  return x < 0 ? -n : n;
}
