// Writes a target's branch counts as one of LLVM's raw profiles, through the profile library that
// clang links into an instrumented program.
#pragma once

#include "image/counters.h"
#include "wire/counters.h"

// The counts of one block so far, summed over devices and over the times that it was loaded.
typedef struct {
  const char *triple;
  CountedFunction *functions; // whose offsets count from `counters`
  uint64_t *counters;         // owns the memory of all three arrays
  char *names;
  size_t function_count, counter_count, names_size;
} Tally;

typedef VECTOR(Tally) Tallies;

// Replaces the file TRIPLE.NAME beside the host's profile by the tallies of that triple.
MUST_USE Error *raw_profile_write(const Tallies *tallies, const char *triple,
                                  const RawFormat *format, uint64_t version_word);
