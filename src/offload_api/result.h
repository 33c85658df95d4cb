// The API's results. A failure is never freed, since the caller may keep it.
#pragma once

#include "base/error.h"

#include <offload/OffloadAPI.h>

// None of these returns OL_SUCCESS for an error. The two that take one own it, and pass NULL on.
MUST_USE PRINTF_LIKE(2) __attribute__((returns_nonnull)) ol_result_t
    result_new(ol_errc_t code, const char *format, ...);
// The code follows from the error's kind.
MUST_USE ol_result_t result_of(Error *error);
// `code` stands for an invalid request; other kinds of error keep their own.
MUST_USE ol_result_t result_blaming(ol_errc_t code, Error *error);

#define OL_TRY(call)                                                                               \
  do {                                                                                             \
    ol_result_t failure_ = (call);                                                                 \
    if (UNLIKELY(failure_)) return failure_;                                                       \
  } while (0)

// `details` is a string literal.
#define REFUSE_IF(condition, code, details)                                                        \
  do {                                                                                             \
    static const ol_error_struct_t refusal_ = {code, details};                                     \
    if (UNLIKELY(condition)) return &refusal_;                                                     \
  } while (0)
