// What every part of the `ferry` command may assume. The command is short-lived: it reports a
// failure where it happens, and frees no strings.
#pragma once

#include "base/error.h"

_Noreturn void die(Error *error);
static inline void require(Error *error) {
  if (error) die(error);
}
// Never NULL.
PRINTF_LIKE(1) __attribute__((returns_nonnull)) char *string_format(const char *format, ...);
