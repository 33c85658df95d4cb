// The words for a race. This may not run under the records' lock.
#pragma once

#include "observe/check/races/places.h"

typedef struct {
  Actor actor;
  const void *caller; // NULL for a copy
  bool is_write, is_atomic;
} Party;

// All that is known of two accesses that conflict.
typedef struct {
  Extent extent;
  Party later, earlier;
  Level level; // that keeps them apart
  PlaceKind place;
  Storage storage;
  bool holds_lock;            // the later party does
  bool is_rewritten;          // some party beside the later one wrote it
  const void *read_by_writer; // where the party that wrote it read it too, if it did
  bool is_team_reduction;     // the later party combines its team's result, beside other teams
} Race;

// Reports it, and returns the finding's count. With `is_past` the caller is not the later party.
_Atomic(uint64_t) *wording_report(const Race *race, bool is_past);
