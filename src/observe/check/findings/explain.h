// The words for each mistake that an access can be. This may not run under the records' lock.
#pragma once

#include "observe/check/findings/report.h"
#include "observe/check/regions.h"

// All that is known of a bad access, copied out of the records.
typedef struct {
  FindingKind kind;
  Access access;
  Spot spot;
  const char *agent; // "the host", "the kernel", or a routine or construct that copies
  uint8_t state;     // of the first byte that is to blame
  ptrdiff_t offset;  // of that byte in `storage`
  Storage storage;   // its size is 0 if there is none
  RegionClaim claim; // for a race
} Mistake;

// Reports it, and returns the finding's count.
_Atomic(uint64_t) *explain(const Mistake *mistake);
