// The file that names findings to leave out: see docs/checking.md.
#pragma once

#include "base/error.h"
#include "observe/check/findings/journal.h"

// Appends the file's rules to the journal's.
MUST_USE Error *suppressions_read(const char *path, Journal *journal);
