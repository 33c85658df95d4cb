#include "base/error.h"

#include "base/fault_kind.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct Error {
  ErrorKind kind;
  char *cause;
  char *remedy;
  FaultKind fault;
};

// Shared and never changed, so that running out of memory can be reported without any.
static Error no_host_memory = {ERROR_OUT_OF_MEMORY, "out of host memory",
                               "give the process more memory, or map less data at once"};

static bool is_editable(const Error *error) { return error && error != &no_host_memory; }

// Sets `text` to the formatted arguments of the calling function, or to NULL.
#define FORMAT_ARGUMENTS(text, format)                                                             \
  do {                                                                                             \
    va_list arguments;                                                                             \
    va_start(arguments, format);                                                                   \
    if (vasprintf(&(text), format, arguments) < 0) (text) = NULL;                                  \
    va_end(arguments);                                                                             \
  } while (0)

Error *error_out_of_host_memory(void) { return &no_host_memory; }

Error *error_new(ErrorKind kind, const char *format, ...) {
  Error *error = calloc(1, sizeof *error);
  if (!error) return &no_host_memory;
  error->kind = kind;
  FORMAT_ARGUMENTS(error->cause, format);
  if (error->cause) return error;
  free(error);
  return &no_host_memory;
}

Error *error_wrap(Error *error, const char *format, ...) {
  if (!is_editable(error)) return error;
  char *context, *whole;
  FORMAT_ARGUMENTS(context, format);
  if (context && asprintf(&whole, "%s: %s", context, error->cause) >= 0) {
    free(error->cause);
    error->cause = whole;
  }
  free(context);
  return error;
}

Error *error_advise(Error *error, const char *format, ...) {
  if (is_editable(error) && !error->remedy) FORMAT_ARGUMENTS(error->remedy, format);
  return error;
}

Error *error_reclassify(Error *error, ErrorKind kind) {
  if (is_editable(error)) error->kind = kind;
  return error;
}

Error *error_mark_fault(Error *error, FaultKind fault) {
  if (is_editable(error) && !error->fault) error->fault = fault;
  return error;
}

Error *error_first(Error *first, Error *second) {
  if (!first) return second;
  error_free(second);
  return first;
}

Error *error_copy(const Error *error) {
  if (!error) return NULL;
  Error *copy = error_mark_fault(error_new(error->kind, "%s", error->cause), error->fault);
  return error->remedy ? error_advise(copy, "%s", error->remedy) : copy;
}

void error_free(Error *error) {
  if (!is_editable(error)) return;
  free(error->cause);
  free(error->remedy);
  free(error);
}

ErrorKind error_kind(const Error *error) { return error->kind; }
FaultKind error_fault(const Error *error) { return error->fault; }
const char *error_cause(const Error *error) { return error->cause; }
const char *error_remedy(const Error *error) { return error->remedy; }
