// Profiles in the Trace Event format, which Perfetto opens. The library writes it too, so it is
// printed without a JSON library.
#pragma once

#include "observe/profile/stored/profile.h"

#include <stdio.h>

// What every such file starts with, and has after its events.
#define TRACE_START "{\"displayTimeUnit\":\"ns\",\"traceEvents\":[\n"
#define TRACE_TOTALS "],\n\"totals\":["

// The caller checks the stream for errors.
MUST_USE Error *trace_write(FILE *stream, const Profile *profiles, size_t count);
