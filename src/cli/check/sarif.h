// The findings as a SARIF 2.1.0 log, which code hosts and editors show beside the source.
#pragma once

#include "cli/json.h"
#include "command/words.h"
#include "observe/check/findings/journal.h"

// Fails if a log at `path` would replace anything but an earlier one.
MUST_USE Error *sarif_check_path(const char *path);

// `notices` say what was not checked. `status` is the program's wait status.
json_t *sarif_of(const Journal *journal, const Words *notices, int status);
