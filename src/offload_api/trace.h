// OFFLOAD_TRACE: a line on standard error for each call, in LLVM's form.
#pragma once

#include "offload_api/result.h"

#include <stdio.h>

typedef struct TraceType TraceType;

typedef struct {
  const char *name;
  const TraceType *type; // of the value, if the member names a property
} TraceMember;

// An enumeration has members instead of a function. A value need not be aligned.
struct TraceType {
  void (*print)(FILE *line, const void *value);
  const TraceMember *members;
  size_t member_count;
};

extern const TraceType trace_bool, trace_32_bits, trace_64_bits, trace_address, trace_text,
    trace_dimensions, trace_launch_size, trace_errc;

typedef struct {
  const char *name;
  const void *value;
  const TraceType *type;
  const TraceType *pointee; // NULL unless it is a pointer to something worth printing
} TraceArgument;

// An argument with no name ends the list. `location` may be NULL.
void trace_call(const char *function, const TraceArgument *arguments, ol_result_t result,
                const ol_code_location_t *location);
