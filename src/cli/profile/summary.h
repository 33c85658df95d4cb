// A run's figures, as summary.json holds them: see docs/profiling.md. The table on the terminal and
// the page are both made from it.
#pragma once

#include "cli/json.h"
#include "cli/profile/folder.h"

// `failure` says how the program ended; NULL if it ended well or that is unknown.
json_t *summary_of(const Profiles *profiles, const char *failure);
