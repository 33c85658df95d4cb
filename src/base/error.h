// Errors are values. A function that can fail returns an Error pointer, NULL on success, which the
// caller owns: it passes the error on, with context added, or frees it. No layer below
// src/openmp/abi prints one.
#pragma once

#include "base/util.h"

// What a caller may have to tell apart. Everything else is in the text.
typedef enum {
  ERROR_INVALID,       // the program asked for something that makes no sense
  ERROR_UNAVAILABLE,   // a driver, device or image is missing; nothing was changed
  ERROR_OUT_OF_MEMORY, // on the host or a device
  ERROR_DAMAGED,       // an image or another input is malformed
  ERROR_EXTENDS,       // a map clause reaches beyond a mapping
  ERROR_ABSENT,        // a map clause needs a mapping that is not there
  ERROR_DEVICE,        // the driver failed, or a kernel faulted
} ErrorKind;

typedef struct Error Error;

// Never returns NULL: with no memory left, the result is the out-of-memory error.
MUST_USE PRINTF_LIKE(2)
    __attribute__((returns_nonnull)) Error *error_new(ErrorKind kind, const char *format, ...);
MUST_USE __attribute__((returns_nonnull)) Error *error_out_of_host_memory(void);

// These take `error` over and return it. All of them pass NULL through.
// Puts "context: " before the cause.
MUST_USE PRINTF_LIKE(2) Error *error_wrap(Error *error, const char *format, ...);
// Says what the user can do. The first advice stays, being the closest to the cause.
MUST_USE PRINTF_LIKE(2) Error *error_advise(Error *error, const char *format, ...);
MUST_USE Error *error_reclassify(Error *error, ErrorKind kind);
// For clean-up paths: returns the first failure and frees the other.
MUST_USE Error *error_first(Error *first, Error *second);

MUST_USE Error *error_copy(const Error *error);
void error_free(Error *error);

ErrorKind error_kind(const Error *error);
const char *error_cause(const Error *error);
const char *error_remedy(const Error *error); // NULL if there is none

#define TRY(call)                                                                                  \
  do {                                                                                             \
    Error *tried_ = (call);                                                                        \
    if (UNLIKELY(tried_)) return tried_;                                                           \
  } while (0)
