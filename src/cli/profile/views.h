// The two ways to look at a summary. The caller checks the stream for errors.
#pragma once

#include "cli/profile/summary.h"

// The longest rows of each table, the notes and the advice.
void view_on_terminal(FILE *stream, const json_t *summary);
// A page that needs no other file, with all the rows and a timeline.
MUST_USE Error *view_as_page(FILE *stream, const json_t *summary, const Profiles *profiles);
