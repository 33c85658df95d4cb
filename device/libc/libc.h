// What the files of the device's C library share. Programs see it through the host's own headers,
// so its names and types are glibc's. Each function is weak, and a program may have its own.
#pragma once

#include "device/primitives.h"

typedef struct File FILE;

enum { EOF = -1, ENOMEM = 12, EINVAL = 22, ERANGE = 34 };

int *__errno_location(void);
#define errno (*__errno_location())

size_t strlen(const char *string);
size_t strnlen(const char *string, size_t most);
int strncasecmp(const char *left, const char *right, size_t most);

static inline bool is_space(int c) { return c == ' ' || (c >= '\t' && c <= '\r'); }

// 36 for what is a digit in no base.
static inline unsigned digit_value(int c) {
  if (c >= '0' && c <= '9') return (unsigned)c - '0';
  return (c | 32) >= 'a' && (c | 32) <= 'z' ? (unsigned)(c | 32) - 'a' + 10 : 36;
}

// Passes over white space and a sign.
static inline const char *skip_sign(const char *at, bool *is_negative) {
  while (is_space(*at)) at++;
  *is_negative = *at == '-';
  return at + (*at == '-' || *at == '+');
}

#define LOWER(c) ((c) >= 'A' && (c) <= 'Z' ? (c) + 32 : (c))
#define UPPER(c) ((c) >= 'a' && (c) <= 'z' ? (c) - 32 : (c))
