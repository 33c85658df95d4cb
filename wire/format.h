// printf's formats. Both sides read them with this, so they agree on the values that follow one in
// a request: a word for each star and each number, and a blob for each string.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef enum {
  VALUE_NONE, // "%%", or a conversion that C does not have
  VALUE_INT,
  VALUE_LONG,
  VALUE_DOUBLE,
  VALUE_POINTER,
  VALUE_STRING,
  VALUE_COUNT, // "%n", which adds nothing to the request
} ValueKind;

enum { AMOUNT_ABSENT = -1, AMOUNT_STAR = -2 };

// Such as "%-*.3lx", or "%2$*1$d".
typedef struct {
  const char *start, *flags, *flags_end, *end;
  // Which arguments hold the width, the precision and the value, from 1; 0 for the next in turn.
  int32_t positions[3];
  int32_t width, precision;
  uint32_t size; // of the integer that the length names: 1, 2, 4 or 8
  char letter;
  ValueKind kind;
} Conversion;

static inline bool format_is_among(char letter, const char *letters) {
  while (*letters && *letters != letter) letters++;
  return *letters != '\0';
}

static inline const char *format_read_number(const char *at, int32_t *amount) {
  for (; *at >= '0' && *at <= '9'; at++) {
    int32_t so_far = *amount < 0 ? 0 : *amount;
    *amount = so_far < INT32_MAX / 10 ? so_far * 10 + (*at - '0') : INT32_MAX;
  }
  return at;
}

static inline const char *format_read_position(const char *at, int32_t *position) {
  int32_t number = 0;
  const char *end = format_read_number(at, &number);
  if (!number || *end != '$') return at;
  *position = number;
  return end + 1;
}

static inline const char *format_read_amount(const char *at, int32_t *amount, int32_t *position) {
  if (*at != '*') return format_read_number(at, amount);
  *amount = AMOUNT_STAR;
  return format_read_position(at + 1, position);
}

static inline ValueKind format_kind_of(char letter, uint32_t size) {
  if (format_is_among(letter, "diouxXbB")) return size == 8 ? VALUE_LONG : VALUE_INT;
  if (format_is_among(letter, "aAeEfFgG")) return VALUE_DOUBLE;
  if (letter == 'c') return VALUE_INT;
  if (letter == 's') return VALUE_STRING;
  return letter == 'p' ? VALUE_POINTER : letter == 'n' ? VALUE_COUNT : VALUE_NONE;
}

// `at` follows a '%'.
static inline Conversion format_conversion_at(const char *at) {
  Conversion conversion = {at - 1, .width = AMOUNT_ABSENT, .precision = AMOUNT_ABSENT, .size = 4};
  conversion.flags = at = format_read_position(at, &conversion.positions[2]);
  while (format_is_among(*at, "-+ #'0")) at++;
  conversion.flags_end = at;
  at = format_read_amount(at, &conversion.width, &conversion.positions[0]);
  if (*at == '.') {
    conversion.precision = 0;
    at = format_read_amount(at + 1, &conversion.precision, &conversion.positions[1]);
  }
  for (; format_is_among(*at, "hlLqjzZt"); at++)
    conversion.size = *at != 'h' ? 8 : conversion.size == 2 ? 1 : 2;
  conversion.letter = *at == 'C' ? 'c' : *at == 'S' ? 's' : *at;
  if (conversion.letter != *at) conversion.size = 8; // they stand for "lc" and "ls"
  conversion.kind = format_kind_of(conversion.letter, conversion.size);
  conversion.end = at + (*at != '\0');
  return conversion;
}
