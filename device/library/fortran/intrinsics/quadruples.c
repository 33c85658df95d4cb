// The two operations in IEEE's quadruple precision with which flang computes OUT_OF_RANGE, on the
// bits of the numbers. src/passes/fortran_library/range_tests.c calls them.
#include "device/library/fortran/fortran.h"

enum { FRACTION_BITS = 112, BIAS = 16383, INFINITE_EXPONENT = 0x7fff, GUARD_BITS = 3 };

#define SIGN ((Uint128)1 << 127)
#define LEADING_ONE ((Uint128)1 << FRACTION_BITS)
#define INFINITE ((Uint128)INFINITE_EXPONENT << FRACTION_BITS)
#define NOT_A_NUMBER (INFINITE | LEADING_ONE >> 1)

// The size of a finite number is digits * 2^(exponent - BIAS - FRACTION_BITS - GUARD_BITS).
typedef struct {
  Uint128 digits;
  int exponent;
} Magnitude;

static Magnitude unpacked(Uint128 bits) {
  int exponent = (int)(bits >> FRACTION_BITS) & INFINITE_EXPONENT;
  Uint128 digits = (bits & (LEADING_ONE - 1)) | (exponent ? LEADING_ONE : 0);
  return (Magnitude){digits << GUARD_BITS, exponent ? exponent : 1};
}

// The last bit tells whether any was lost.
static Uint128 shifted_right(Uint128 digits, int count) {
  if (count > 127) return digits != 0;
  return digits >> count | (digits >> count << count != digits);
}

// Rounds to nearest, and ties to even. A carry from the digits raises the exponent.
static Uint128 packed(Magnitude size) {
  if (!size.digits) return 0;
  int shift = __builtin_clzg(size.digits) - __builtin_clzg(LEADING_ONE << GUARD_BITS);
  if (shift >= size.exponent) shift = size.exponent - 1;
  // NOLINTNEXTLINE(clang-analyzer-core.BitwiseShift): it has no range for __builtin_clzg
  Uint128 digits = shift < 0 ? shifted_right(size.digits, -shift) : size.digits << shift;
  digits += (1 << (GUARD_BITS - 1)) - 1 + (digits >> GUARD_BITS & 1);
  Uint128 bits = ((Uint128)(size.exponent - shift - 1) << FRACTION_BITS) + (digits >> GUARD_BITS);
  return bits < INFINITE ? bits : INFINITE;
}

Uint128 __ferry_to_quadruple(double x) {
  enum { DOUBLE_FRACTION_BITS = 52, DOUBLE_BIAS = 1023 };
  uint64_t bits = __builtin_bit_cast(uint64_t, __builtin_fabs(x));
  Uint128 sign = __builtin_signbit(x) ? SIGN : 0;
  if (!__builtin_isfinite(x)) return sign | (__builtin_isinf(x) ? INFINITE : NOT_A_NUMBER);
  int exponent = bits >> DOUBLE_FRACTION_BITS ? (int)(bits >> DOUBLE_FRACTION_BITS) : 1;
  Uint128 digits = bits - ((uint64_t)(exponent - 1) << DOUBLE_FRACTION_BITS);
  return sign | packed((Magnitude){digits << (FRACTION_BITS - DOUBLE_FRACTION_BITS + GUARD_BITS),
                                   exponent - DOUBLE_BIAS + BIAS});
}

Uint128 __ferry_quadruple_difference(Uint128 a, Uint128 b) {
  b ^= SIGN;
  Uint128 larger = (a & ~SIGN) < (b & ~SIGN) ? b : a, smaller = a ^ b ^ larger;
  bool cancels = (a ^ b) & SIGN;
  if ((larger & ~SIGN) >= INFINITE) return (a ^ b) == SIGN ? NOT_A_NUMBER : larger;
  Magnitude sum = unpacked(larger), term = unpacked(smaller);
  term.digits = shifted_right(term.digits, sum.exponent - term.exponent);
  sum.digits = cancels ? sum.digits - term.digits : sum.digits + term.digits;
  return cancels && !sum.digits ? 0 : (larger & SIGN) | packed(sum);
}
