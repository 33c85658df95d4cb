// What every part of the `ferry` command may assume. The command is short-lived: it reports a
// failure where it happens, and frees no strings.
#pragma once

#include "base/error.h"
#include "base/string_format.h"

_Noreturn void die(Error *error);
static inline void require(Error *error) {
  if (error) die(error);
}
