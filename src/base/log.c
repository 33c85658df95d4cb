#include "base/log.h"

#include "base/rank.h"

#include <ctype.h>
#include <errno.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

void log_line(const char *format, ...) {
  char line[PIPE_BUF]; // the most that a pipe takes in one piece
  int saved_errno = errno, rank = rank_in_job();
  size_t length = (size_t)(rank == NO_RANK ? snprintf(line, sizeof line, "ferry: ")
                                           : snprintf(line, sizeof line, "ferry: rank %d: ", rank));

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
