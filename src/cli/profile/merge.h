// The rows of all of a run's processes, added up by kind, name and place.
#pragma once

#include "cli/profile/folder.h"

typedef struct {
  ProfileRow row; // its device means nothing
  int slowest_rank;
  uint64_t slowest_time; // that rank's part of the time
} MergedRow;

typedef struct {
  int rank;
  const char *machine;
  uint64_t elapsed, launches, kernel_time, copy_time, copy_bytes, setup_time;
} RankTotals;

typedef struct {
  VECTOR(MergedRow) rows; // the longest first
  ProfileTotals by_kind[ROW_KIND_COUNT];
  VECTOR(RankTotals) ranks; // those that offloaded, in order; empty unless the job has several
  uint64_t rank_count;      // at least 1
  uint64_t elapsed;         // from the first process's start to the last one's end
  uint64_t lost_count;
} Merged;

// The profiles are in order of rank. The result borrows their strings.
Merged merge_profiles(const Profiles *profiles);

// "solver.c:12", "line 12" or nothing. Unless `is_whole`, without the file's folder.
const char *row_place(const ProfileRow *row, bool is_whole);
