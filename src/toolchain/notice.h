// Lines that would be the same for each of a build's thousand files.
#pragma once

#include "base/error.h"

// Logs the error as log_error does, once for each run of make or ninja. Outside those, it is once
// for each folder in a session. A configure probe says nothing, since any output may fail it.
void notice(const char *severity, Error *error, const char *outcome);
