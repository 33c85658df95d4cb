// Integers from text.
#include "device/libc/libc.h"

typedef struct {
  uint64_t magnitude;
  bool is_negative, is_too_large;
} Integer;

static bool has_prefix(const char *at, char letter, unsigned base) {
  return at[0] == '0' && LOWER(at[1]) == letter && digit_value(at[2]) < base;
}

__attribute__((noinline)) static Integer parse(const char *text, char **end, unsigned base,
                                               bool knows_binary) {
  Integer integer = {0};
  if (base == 1 || base > 36) return errno = EINVAL, integer;
  const char *at = skip_sign(text, &integer.is_negative);
  if ((!base || base == 16) && has_prefix(at, 'x', 16))
    at += 2, base = 16;
  else if ((!base || base == 2) && knows_binary && has_prefix(at, 'b', 2))
    at += 2, base = 2;
  else if (!base)
    base = *at == '0' ? 8 : 10;
  for (; digit_value(*at) < base; text = ++at) {
    integer.is_too_large |= __builtin_mul_overflow(integer.magnitude, base, &integer.magnitude);
    integer.is_too_large |=
        __builtin_add_overflow(integer.magnitude, digit_value(*at), &integer.magnitude);
  }
  if (end) *end = (char *)text;
  return integer;
}

static uint64_t as_unsigned(Integer integer) {
  if (integer.is_too_large) return errno = ERANGE, UINT64_MAX;
  return integer.is_negative ? -integer.magnitude : integer.magnitude;
}

static int64_t as_signed(Integer integer) {
  if (!integer.is_too_large && integer.magnitude <= (uint64_t)INT64_MAX + integer.is_negative)
    return (int64_t)as_unsigned(integer);
  errno = ERANGE;
  return integer.is_negative ? INT64_MIN : INT64_MAX;
}

// From release 2.38 on, glibc's headers send C23 and C++ programs to the second of these.
#define PARSER(Type, name, convert)                                                                \
  OVERRIDABLE Type name(const char *text, char **end, int base) {                                  \
    return convert(parse(text, end, (unsigned)base, false));                                       \
  }                                                                                                \
  Type __isoc23_##name(const char *text, char **end, int base) {                                   \
    return convert(parse(text, end, (unsigned)base, true));                                        \
  }
PARSER(long, strtol, as_signed)
PARSER(long long, strtoll, as_signed)
PARSER(intmax_t, strtoimax, as_signed)
PARSER(unsigned long, strtoul, as_unsigned)
PARSER(unsigned long long, strtoull, as_unsigned)
PARSER(uintmax_t, strtoumax, as_unsigned)

OVERRIDABLE int atoi(const char *text) { return (int)strtol(text, NULL, 10); }
OVERRIDABLE long atol(const char *text) { return strtol(text, NULL, 10); }
OVERRIDABLE long long atoll(const char *text) { return strtol(text, NULL, 10); }
