// The branch counters of instrumented GPU code, as `ferry-ir counters` lays them out. Each source
// file has three symbols: one of these prefixes, and a suffix that is the file's own. A change here
// needs new prefixes.
#pragma once

#include <stdint.h>

#define COUNTERS_PREFIX "__ferry_counters1_"           // 64-bit words
#define COUNTED_PREFIX "__ferry_counted1_"             // a CountedFunction for each function
#define COUNTED_NAMES_PREFIX "__ferry_counted_names1_" // the compiler's, as a profile holds them

// A 64-bit word, whose upper half says how the code was instrumented. The front end sets none.
#define RAW_VERSION_SYMBOL "__llvm_profile_raw_version"

// Whichever release compiled the code, this is the data record of version 10 of LLVM's raw
// profiles.
typedef struct {
  uint64_t name_hash, shape_hash;
  // Of its first counter, in bytes. In these symbols it counts from the file's first counter, and
  // in LLVM's profiles and sections from this record.
  int64_t counter_offset;
  uint64_t unused_addresses[3];
  uint32_t counter_count;
  uint32_t unused_counts[3];
} CountedFunction;
_Static_assert(sizeof(CountedFunction) == 64, "as in LLVM's InstrProfData.inc");
