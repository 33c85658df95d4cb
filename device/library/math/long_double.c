// The host's long double in memory, for code that src/passes/library/long_double.c has made compute
// in double. Loading drops the bits that a double lacks.
#include "device/library/math/libm.h"

enum { BIAS = 16383, SPECIAL = 0x7fff, DOUBLE_BIAS = 1023, DOUBLE_SPECIAL = 0x7ff };
static const uint64_t LEADING_ONE = (uint64_t)1 << 63;

typedef struct {
  uint64_t fraction; // what follows the leading one, from the top bit down
  uint16_t head;     // the sign and the exponent
} Parts;

static double narrowed(Parts parts) {
  int biased = parts.head & SPECIAL, exponent = biased - BIAS + DOUBLE_BIAS;
  uint64_t bits = (uint64_t)exponent << 52 | parts.fraction >> 12;
  if (exponent <= 0)
    bits = exponent > -52 ? (LEADING_ONE | parts.fraction >> 1) >> (12 - exponent) : 0;
  if (exponent >= DOUBLE_SPECIAL)
    bits = (uint64_t)DOUBLE_SPECIAL << 52 | (uint64_t)(biased == SPECIAL && parts.fraction) << 51;
  return __builtin_bit_cast(double, (uint64_t)(parts.head >> 15) << 63 | bits);
}

static Parts widened(double x) {
  int shift = __builtin_fabs(x) < 0x1p-1022 ? 64 : 0;
  uint64_t bits = __builtin_bit_cast(uint64_t, x *power_of_two(shift));
  int exponent = (int)(bits >> 52 & DOUBLE_SPECIAL);
  int biased = x == 0                       ? 0
               : exponent == DOUBLE_SPECIAL ? SPECIAL
                                            : exponent - shift - DOUBLE_BIAS + BIAS;
  return (Parts){bits << 12, (uint16_t)(bits >> 63 << 15 | (unsigned)biased)};
}

// x86's format spells out the leading one.
double __ferry_load_extended(const uint64_t words[2]) {
  return narrowed((Parts){words[0] << 1, (uint16_t)words[1]});
}

void __ferry_store_extended(uint64_t words[2], double x) {
  Parts parts = widened(x);
  words[0] = (x == 0 ? 0 : LEADING_ONE) | parts.fraction >> 1;
  words[1] = parts.head;
}

double __ferry_load_quadruple(const uint64_t words[2]) {
  return narrowed((Parts){words[1] << 16 | words[0] >> 48, (uint16_t)(words[1] >> 48)});
}

void __ferry_store_quadruple(uint64_t words[2], double x) {
  Parts parts = widened(x);
  words[0] = parts.fraction << 48;
  words[1] = (uint64_t)parts.head << 48 | parts.fraction >> 16;
}

// <random> counts an engine's bits as log(range) / log(2) for each number that it draws. Unlike the
// vendors' logarithm, this one folds to a constant, and gives exact multiples for powers of two.
__attribute__((always_inline)) double __ferry_long_log(double x) {
  if (!(x > 0 && x < __builtin_inf())) return x == 0 ? -__builtin_inf() : __builtin_sqrt(x);
  Parts parts = widened(x);
  double fraction = narrowed((Parts){parts.fraction, BIAS});
  bool is_nearer_two = fraction > 1.5;
  if (is_nearer_two) fraction /= 2;
  double s = (fraction - 1) / (fraction + 1), series = 0; // of atanh(s)
#pragma unroll
  for (int k = 25; k > 0; k -= 2) series = series * s * s + 1.0 / k;
  return (parts.head - BIAS + is_nearer_two) * LN2 + 2 * s * series;
}
