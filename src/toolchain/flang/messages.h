// What flang prints. It reports some errors and then succeeds, reports others by aborting, and may
// crash.
#pragma once

#include <stdbool.h>

typedef enum { FLANG_SUCCEEDED, FLANG_FAILED, FLANG_CRASHED } FlangOutcome;

// `messages` may be NULL. A crash that follows an error with a line counts as a failure.
FlangOutcome messages_judge(const char *messages, bool exited_well);
// Prints them, with flang's internal errors in Ferry's form and without its stack dump.
// `shows_warnings` is about those of Ferry's plugin, since flang heeds -w itself.
void messages_show(const char *messages, bool shows_warnings);
