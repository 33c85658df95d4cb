// What `ferry check` and the processes under it share: the suppressions going in, and the findings
// coming out. It is a file in memory that they all map, so a crash loses nothing.
#pragma once

#include "base/text.h"

#include <pthread.h>
#include <stdatomic.h>

#define JOURNAL_VARIABLE "FERRY_CHECK_JOURNAL"
enum { JOURNAL_VERSION = 2, MOST_FINDINGS = 1000, MOST_SUPPRESSIONS = 1000 };

// KIND(constant, name, description)
#define EACH_FINDING_KIND(KIND)                                                                    \
  KIND(STALE_HOST_READ, "stale-host-read", "The host reads what only the device has updated.")     \
  KIND(STALE_DEVICE_READ, "stale-device-read", "A kernel reads what only the host has updated.")   \
  KIND(UNINITIALIZED_READ, "uninitialized-read",                                                   \
       "A read of device memory that nothing wrote, or of such bytes copied back.")                \
  KIND(OUT_OF_BOUNDS, "out-of-bounds",                                                             \
       "A kernel goes outside a mapped section, or a section outside its allocation.")             \
  KIND(HOST_POINTER, "host-pointer", "A kernel follows a pointer to unmapped host memory.")        \
  KIND(DEVICE_POINTER, "device-pointer", "The host follows a device pointer.")                     \
  KIND(FREED_WHILE_MAPPED, "freed-while-mapped", "Host memory is freed while still mapped.")       \
  KIND(EXTENDS_MAPPING, "extends-mapping", "A map clause reaches beyond an existing mapping.")     \
  KIND(NOT_PRESENT, "not-present", "A clause with the present modifier names unmapped data.")      \
  KIND(BAD_FREE, "bad-free", "Device memory is freed twice, or something else is freed as such.")  \
  KIND(LEAK, "leak", "Data is still mapped or allocated at exit.")                                 \
  KIND(REDUNDANT_COPY, "redundant-copy", "The same unchanged bytes are sent again and again.")     \
  KIND(NOWAIT_RACE, "nowait-race", "The host touches data that an unfinished nowait region uses.") \
  KIND(DATA_RACE, "data-race",                                                                     \
       "Two accesses of kernels conflict, and OpenMP does not order them.")                        \
  KIND(LOST_WRITE, "lost-write", "The host reads a scalar of which a kernel changed only its copy.")

typedef enum {
#define CONSTANT_OF(constant, name, description) FINDING_##constant,
  EACH_FINDING_KIND(CONSTANT_OF) FINDING_KIND_COUNT,
#undef CONSTANT_OF
} FindingKind;

static inline const char *finding_kind_name(FindingKind kind) {
#define NAME_OF(constant, name, description) name,
  return (const char *const[]){EACH_FINDING_KIND(NAME_OF)}[kind];
#undef NAME_OF
}

typedef enum { SEVERITY_ERROR, SEVERITY_WARNING, SEVERITY_NOTE } Severity;

static inline const char *severity_name(Severity severity) {
  return (const char *const[]){"error", "warning", "note"}[severity];
}

// A sentence about a place in the source. The file is empty if that is unknown.
typedef struct {
  Text text, file;
  unsigned line, column;
} Remark;

typedef struct {
  FindingKind kind;
  Severity severity;
  Remark summary, details[6];
  size_t detail_count;
  Text fix;
  uint64_t identity; // of the kind, the place and the variable
  bool is_suppressed;
  _Atomic(uint64_t) count;
} Finding;

typedef struct {
  uint32_t kinds;                 // a bit for each
  Text place;                     // a pattern for a file or a function
  unsigned first_line, last_line; // 0 to UINT_MAX if none is given
} Suppression;

// What the processes have met, for the command to say what was not checked.
enum {
  SAW_TRACKED_DEVICE = 1 << 0,
  SAW_PLAIN_CODE = 1 << 1,
  SAW_OTHER_DEVICE = 1 << 2, // in an instrumented program
  SAW_UNIFIED_MEMORY = 1 << 3,
  SAW_HOST_FALLBACK = 1 << 4,
  SAW_UNMARKED_CODE = 1 << 5, // is instrumented, but not for races
  SAW_ENDLESS_KERNEL = 1 << 6,
};

typedef struct {
  uint32_t version;
  bool skips_races;
  size_t suppression_count;
  Suppression suppressions[MOST_SUPPRESSIONS];

  atomic_uint sightings;
  pthread_mutex_t lock; // robust, and shared between processes; guards the rest but the counts
  size_t finding_count;
  uint64_t unlisted[SEVERITY_NOTE + 1]; // how many found no room
  Finding findings[MOST_FINDINGS];
} Journal;
