// Lines for the user, on standard error. Each starts with "ferry: ", then names the MPI rank if
// there is one, and goes out in one write, so that lines from different threads do not interleave.
// Nothing here allocates.
#pragma once

#include "base/error.h"

// A line longer than about 4000 bytes is cut.
PRINTF_LIKE(1) void log_line(const char *format, ...);

// "ferry: SEVERITY: cause. Remedy." and then `outcome`, if it is not NULL.
void log_error(const char *severity, const Error *error, const char *outcome);
