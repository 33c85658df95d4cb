// Floating-point numbers from text, correctly rounded. The text becomes an exact fraction of two
// long integers, and long division gives the bits.
#include "device/libc/libc.h"

// A tie between two doubles has at most 768 digits, so of later ones it matters only whether any is
// not 0. The fraction is made only for numbers within 2^±1200, and then it fits in the limbs.
enum { MOST_DIGITS = 780, WIDEST_EXPONENT = 1200, LIMBS = 144 };

typedef struct {
  uint32_t count, limbs[LIMBS];
} Big;

// `digits` times a power of 10, or of 2 if it is hexadecimal.
typedef struct {
  Big digits;
  int64_t digit_count, exponent;
  bool is_hexadecimal, is_inexact;
} Real;

typedef struct {
  int bits, least_exponent; // of the significand, and of the smallest normal number
} Format;

__attribute__((noinline)) static void multiply_add(Big *big, uint32_t factor, uint64_t carry) {
  for (uint32_t i = 0; i < big->count; i++, carry >>= 32)
    big->limbs[i] = (uint32_t)(carry += (uint64_t)big->limbs[i] * factor);
  if (carry) big->limbs[big->count++] = (uint32_t)carry;
}

__attribute__((noinline)) static bool is_less(const Big *a, const Big *b) {
  if (a->count != b->count) return a->count < b->count;
  for (uint32_t i = a->count; i-- > 0;)
    if (a->limbs[i] != b->limbs[i]) return a->limbs[i] < b->limbs[i];
  return false;
}

static void subtract(Big *a, const Big *b) {
  int64_t borrow = 0;
  for (uint32_t i = 0; i < a->count; i++, borrow >>= 32)
    a->limbs[i] = (uint32_t)(borrow += (int64_t)a->limbs[i] - (i < b->count ? b->limbs[i] : 0));
  while (a->count && !a->limbs[a->count - 1]) a->count--;
}

static bool starts_number(const char *at, unsigned base) {
  return digit_value(at[*at == '.']) < base;
}

static const char *read_digits(const char *at, Real *real) {
  unsigned base = real->is_hexadecimal ? 16 : 10;
  int step = real->is_hexadecimal ? 4 : 1;
  for (bool is_fraction = false; digit_value(*at) < base || (*at == '.' && !is_fraction); at++) {
    is_fraction |= *at == '.';
    if (*at == '.') continue;
    bool is_kept = real->digit_count < MOST_DIGITS;
    if (is_kept) multiply_add(&real->digits, base, digit_value(*at));
    real->digit_count += is_kept && real->digits.count;
    real->is_inexact |= !is_kept && *at != '0';
    real->exponent += step * (!is_kept - is_fraction);
  }
  return at;
}

static const char *read_exponent(const char *at, Real *real) {
  if (LOWER(*at) != (real->is_hexadecimal ? 'p' : 'e')) return at;
  const char *digit = at + 1 + (at[1] == '-' || at[1] == '+');
  if (digit_value(*digit) >= 10) return at;
  int64_t exponent = 0;
  for (; digit_value(*digit) < 10; digit++)
    if (exponent < INT64_MAX / 100) exponent = exponent * 10 + digit_value(*digit);
  real->exponent += at[1] == '-' ? -exponent : exponent;
  return digit;
}

static uint64_t infinity_in(Format format) {
  return (uint64_t)(3 - 2 * format.least_exponent) << (format.bits - 1);
}

// Makes digits / divisor at least 1 and less than 2, and returns the power of 2 that this took out.
static int normalize(Real *real, Big *divisor) {
  Big *scaled = real->exponent < 0 ? divisor : &real->digits;
  for (int64_t i = real->exponent < 0 ? -real->exponent : real->exponent; i; i--)
    multiply_add(scaled, real->is_hexadecimal ? 2 : 10, 0);
  int exponent = 0;
  for (; !is_less(&real->digits, divisor); exponent++) multiply_add(divisor, 2, 0);
  for (; is_less(&real->digits, divisor); exponent--) multiply_add(&real->digits, 2, 0);
  return exponent;
}

static uint64_t round_to(Format format, Real *real) {
  if (!real->digit_count) return 0;
  int64_t rough = real->is_hexadecimal ? 4 * real->digit_count + real->exponent
                                       : (real->digit_count + real->exponent) * 10 / 3;
  if (rough > WIDEST_EXPONENT) return errno = ERANGE, infinity_in(format);
  if (rough < -WIDEST_EXPONENT) return errno = ERANGE, 0;
  Big divisor;
  divisor.count = divisor.limbs[0] = 1;
  int above_least = normalize(real, &divisor) - format.least_exponent;
  uint64_t bits = 0; // with one more than is kept
  for (int i = format.bits + (above_least < 0 ? above_least : 0); i >= 0; i--) {
    bool is_set = !is_less(&real->digits, &divisor);
    if (is_set) subtract(&real->digits, &divisor);
    multiply_add(&real->digits, 2, 0);
    bits = 2 * bits + is_set;
  }
  bool has_rest = real->digits.count || real->is_inexact;
  if (above_least < 0 && (has_rest || bits % 2)) errno = ERANGE;
  bits = bits / 2 + (bits % 2 && (has_rest || bits & 2));
  // The leading bit, and any carry from rounding, add to the exponent's field.
  if (above_least > 0) bits += (uint64_t)above_least << (format.bits - 1);
  return bits < infinity_in(format) ? bits : (errno = ERANGE, infinity_in(format));
}

static const char *after_nan(const char *at) {
  if (*at != '(') return at;
  const char *last = at + 1;
  while (digit_value(*last) < 36 || *last == '_') last++;
  return *last == ')' ? last + 1 : at;
}

// Returns the bits of the magnitude. It moves *at only if there is a number.
__attribute__((noinline)) static uint64_t read_magnitude(const char **at, Format format) {
  if (strncasecmp(*at, "inf", 3) == 0) {
    *at += strncasecmp(*at, "infinity", 8) == 0 ? 8 : 3;
    return infinity_in(format);
  }
  if (strncasecmp(*at, "nan", 3) == 0) {
    *at = after_nan(*at + 3);
    return infinity_in(format) | 1ull << (format.bits - 2);
  }
  if (!starts_number(*at, 10)) return 0;
  Real real = {.is_hexadecimal = strncasecmp(*at, "0x", 2) == 0 && starts_number(*at + 2, 16)};
  *at = read_exponent(read_digits(*at + 2 * real.is_hexadecimal, &real), &real);
  return round_to(format, &real);
}

static uint64_t parse(const char *text, char **end, Format format, int sign_bit) {
  bool is_negative;
  const char *start = skip_sign(text, &is_negative), *at = start;
  uint64_t bits = read_magnitude(&at, format);
  if (end) *end = (char *)(at == start ? text : at);
  return bits | (uint64_t)(is_negative && at != start) << sign_bit;
}

OVERRIDABLE double strtod(const char *text, char **end) {
  return __builtin_bit_cast(double, parse(text, end, (Format){53, -1022}, 63));
}

OVERRIDABLE float strtof(const char *text, char **end) {
  return __builtin_bit_cast(float, (uint32_t)parse(text, end, (Format){24, -126}, 31));
}

OVERRIDABLE double atof(const char *text) { return strtod(text, NULL); }
