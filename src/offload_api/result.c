#include "offload_api/result.h"

#include "platform/lock.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// A program that fails without end, at ever new addresses, must not fill memory with the reasons.
enum { MOST_KEPT_FAILURES = 4096 };

static struct {
  Lock lock;
  ol_error_struct_t kept[MOST_KEPT_FAILURES];
  size_t count;
  ol_error_struct_t plain[OL_ERRC_LAST]; // for when there is no room for the details
} failures = {.lock = LOCK(OFFLOAD_LISTS)};

// Takes over `details`, which may be NULL.
static ol_result_t keep(ol_errc_t code, char *details) {
  HOLD(&failures.lock);
  for (size_t i = failures.count; details && i-- > 0;) {
    if (failures.kept[i].Code != code || strcmp(failures.kept[i].Details, details) != 0) continue;
    free(details);
    return &failures.kept[i];
  }
  if (details && failures.count < MOST_KEPT_FAILURES) {
    failures.kept[failures.count] = (ol_error_struct_t){code, details};
    return &failures.kept[failures.count++];
  }
  free(details);
  if (!failures.plain[code].Details)
    failures.plain[code] = (ol_error_struct_t){code, "there is no room left for the details"};
  return &failures.plain[code];
}

ol_result_t result_new(ol_errc_t code, const char *format, ...) {
  char *details;
  va_list arguments;
  va_start(arguments, format);
  if (vasprintf(&details, format, arguments) < 0) details = NULL;
  va_end(arguments);
  return keep(code, details);
}

static ol_errc_t code_of(ErrorKind kind, ol_errc_t if_invalid) {
  switch (kind) {
  case ERROR_INVALID: return if_invalid;
  case ERROR_OUT_OF_MEMORY: return OL_ERRC_OUT_OF_RESOURCES;
  case ERROR_DAMAGED: return OL_ERRC_INVALID_BINARY;
  default: return OL_ERRC_BACKEND_FAILURE;
  }
}

ol_result_t result_blaming(ol_errc_t code, Error *error) {
  if (!error) return OL_SUCCESS;
  const char *remedy = error_remedy(error);
  ol_result_t result = result_new(code_of(error_kind(error), code), "%s%s%s", error_cause(error),
                                  remedy ? "; " : "", remedy ? remedy : "");
  error_free(error);
  return result;
}

ol_result_t result_of(Error *error) { return result_blaming(OL_ERRC_INVALID_ARGUMENT, error); }
