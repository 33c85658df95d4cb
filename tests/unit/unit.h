// What the unit tests share.
#pragma once

#include "base/error.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

enum { SKIPPED = 77 }; // the exit status that ctest reports so

#define assert_ok(call)                                                                            \
  do {                                                                                             \
    Error *unexpected = (call);                                                                    \
    if (unexpected) fail_msg("%s: %s", #call, error_cause(unexpected));                            \
  } while (0)

static inline void assert_refused(Error *error, ErrorKind kind, const char *phrase) {
  assert_non_null(error);
  assert_int_equal(error_kind(error), kind);
  if (!strstr(error_cause(error), phrase)) fail_msg("'%s' lacks '%s'", error_cause(error), phrase);
  error_free(error);
}

// Seeded, so that a failure repeats.
static inline size_t random_below(unsigned *seed, size_t limit) {
  return (size_t)rand_r(seed) % limit;
}
