// One process's stored profile: a header, then records, in the byte order of the machine.
//
// The process works on the file in place, through a shared mapping, and it is valid after every
// step. So whatever ends the process leaves a profile. Times are nanoseconds since it started.
#pragma once

#include "base/util.h"

#define PROFILE_MAGIC "FERRYPRF"
#define PROFILE_SUFFIX ".fprof"

enum {
  PROFILE_VERSION = 1,
  PROFILE_MOST_ROWS = 1 << 16,
  PROFILE_MOST_SPANS = 1 << 22,
  PROFILE_MOST_BYTES = 512 * MIB,
  PROFILE_BINS = 512,
  PROFILE_SPANS_IN_BLOCK = 1024,
};

typedef enum {
  ROW_KERNEL,
  ROW_UPLOAD,
  ROW_DOWNLOAD,
  ROW_DEVICE_COPY, // between devices, or a fill
  ROW_ALLOCATION,
  ROW_FREE,
  ROW_CONSTRUCT, // as the host sees it, from its start to its end
  ROW_SETUP,     // opening a device, or loading an image
  ROW_ON_HOST,   // a target region, timed up to the thread's next dealing with the runtime
  ROW_REFUSAL,   // its name is why a device could not be used
  ROW_KIND_COUNT,
} RowKind;

// The kinds that keep a device busy come first.
enum { BUSY_KIND_COUNT = ROW_DEVICE_COPY + 1 };

typedef struct {
  char magic[8];
  uint32_t version;
  uint32_t is_sealed; // nobody writes any more, and `checksum` holds
  uint64_t checksum;  // hash_bytes of all that follows it
  uint64_t size;      // up to the end of the last record

  int32_t rank, process; // the rank is -1 outside MPI
  uint64_t started;      // in nanoseconds since 1970
  uint64_t latest;       // the end of the process, or else of its last event
  uint64_t span_count;   // of all that happened, kept or not
  uint64_t lost_count;   // events that there was no row for
  char program[128], machine[72];

  // The whole run in little: how long each kind was busy in each stretch of 2^bin_shift.
  uint64_t bin_shift;
  uint64_t busy[BUSY_KIND_COUNT][PROFILE_BINS];
} ProfileHeader;

// A row is a ProfileTotals, then its name and file, each with a terminating zero. A block is
// PROFILE_SPANS_IN_BLOCK spans.
enum { RECORD_ROW = 1, RECORD_BLOCK };

typedef struct {
  uint32_t type;
  uint32_t size; // of what follows; a multiple of 8
} ProfileRecord;

// All that one thing did at one place on one device.
typedef struct {
  uint32_t kind; // RowKind
  int32_t device;
  uint32_t line;
  uint32_t registers;
  uint64_t count, time, longest, bytes;

  // For kernels.
  uint64_t launches; // more than `count` if some never finished
  uint64_t least_teams, most_teams, most_threads, shared_size, local_size;
  uint64_t compute_units;
  uint64_t idle_time; // the share of `time` in which compute units had no team

  // For uploads: how many were needless, and their bytes.
  uint64_t unchanged, unchanged_bytes, round_trips, round_trip_bytes;
} ProfileTotals;

// When there is no room for more, the later half is reused, so both ends of the run are kept.
typedef struct {
  uint64_t began, time, bytes;
  uint32_t row; // from 1, in the order of the file; 0 if the span is unused
  uint32_t thread;
} ProfileSpan;

_Static_assert(sizeof(ProfileHeader) == 16664 && sizeof(ProfileTotals) == 144 &&
                   sizeof(ProfileSpan) == 32,
               "a new layout needs a new version");
