#include "command/command.h"

#include "base/log.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

_Noreturn void die(Error *error) {
  log_error("error", error, NULL);
  exit(EXIT_FAILURE);
}

char *string_format(const char *format, ...) {
  char *string;
  va_list arguments;
  va_start(arguments, format);
  int length = vasprintf(&string, format, arguments);
  va_end(arguments);
  if (length < 0) die(error_out_of_host_memory());
  return string;
}
