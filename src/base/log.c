#include "base/log.h"

#include <ctype.h>
#include <errno.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

void log_line(const char *format, ...) {
  static const char prefix[] = "ferry: ";
  char line[PIPE_BUF]; // the most that a pipe takes in one piece
  size_t length = (size_t)snprintf(line, sizeof line, "%s", prefix);
  int saved_errno = errno;

  va_list arguments;
  va_start(arguments, format);
  int wanted = vsnprintf(line + length, sizeof line - length, format, arguments);
  va_end(arguments);
  length = MIN(length + (size_t)MAX(wanted, 0), sizeof line - 1);
  line[length++] = '\n';

  while (write(STDERR_FILENO, line, length) < 0 && errno == EINTR) {
  }
  errno = saved_errno;
}

void log_error(const char *severity, const Error *error, const char *outcome) {
  const char *remedy = error_remedy(error), *gap = outcome ? " " : "";
  if (!outcome) outcome = "";
  if (remedy)
    log_line("%s: %s. %c%s.%s%s", severity, error_cause(error), toupper((unsigned char)*remedy),
             remedy + 1, gap, outcome);
  else
    log_line("%s: %s.%s%s", severity, error_cause(error), gap, outcome);
}
