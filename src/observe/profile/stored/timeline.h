// A profile's spans, laid out in lanes in which none overlap.
#pragma once

#include "base/text.h"
#include "observe/profile/stored/profile.h"

typedef struct {
  bool is_device;
  uint32_t number; // of the device, or of the host's thread
  uint32_t copy;   // from 0, among the lanes of that owner
  uint64_t free_at;
} Lane;

typedef struct {
  const ProfileSpan *span;
  uint32_t lane;
} PlacedSpan;

typedef struct {
  VECTOR(Lane) lanes;
  VECTOR(PlacedSpan) spans;
  uint64_t gap_began, gap_ended; // the middle of the run, if its spans are left out
  uint64_t omitted;              // how many those are
} Timeline;

// Takes at most `most` spans, from both ends. The timeline borrows from the profile, and is to be
// freed even after a failure.
MUST_USE Error *timeline_build(const Profile *profile, size_t most, Timeline *timeline);
void timeline_free(Timeline *timeline);

// "device 0", "thread 1 (2)".
Text timeline_lane_name(const Lane *lane);
// "rank 3 (solver)", or "solver".
Text timeline_process_name(const Profile *profile);
// When the first of the processes started, by their machines' clocks.
uint64_t timeline_origin(const Profile *profiles, size_t count);
