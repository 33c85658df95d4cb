#include "base/string_format.h"

#include "base/log.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

char *string_format(const char *format, ...) {
  char *string;
  va_list arguments;
  va_start(arguments, format);
  int length = vasprintf(&string, format, arguments);
  va_end(arguments);
  if (length >= 0) return string;
  log_error("error", error_out_of_host_memory(), NULL);
  exit(EXIT_FAILURE);
}
