#include "cli/profile/merge.h"

#include "cli/cli.h"
#include "observe/profile/stored/timeline.h"

#include <string.h>

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

const char *row_place(const ProfileRow *row, bool is_whole) {
  const char *file = is_whole ? row->file : basename(row->file);
  if (!row->totals.line) return file;
  return string_format(*file ? "%s:%u" : "%sline %u", file, row->totals.line);
}

static void add(ProfileTotals *sum, const ProfileTotals *more) {
  if (more->launches)
    sum->least_teams = sum->launches ? MIN(sum->least_teams, more->least_teams) : more->least_teams;
  sum->count += more->count;
  sum->time += more->time;
  sum->bytes += more->bytes;
  sum->launches += more->launches;
  sum->idle_time += more->idle_time;
  sum->unchanged += more->unchanged;
  sum->unchanged_bytes += more->unchanged_bytes;
  sum->round_trips += more->round_trips;
  sum->round_trip_bytes += more->round_trip_bytes;
  sum->longest = MAX(sum->longest, more->longest);
  sum->registers = MAX(sum->registers, more->registers);
  sum->most_teams = MAX(sum->most_teams, more->most_teams);
  sum->most_threads = MAX(sum->most_threads, more->most_threads);
  sum->shared_size = MAX(sum->shared_size, more->shared_size);
  sum->local_size = MAX(sum->local_size, more->local_size);
  sum->compute_units = MAX(sum->compute_units, more->compute_units);
}

static int compare_identity(const ProfileRow *a, const ProfileRow *b) {
  int order = COMPARE(a->totals.kind, b->totals.kind);
  if (!order) order = strcmp(a->file, b->file);
  if (!order) order = COMPARE(a->totals.line, b->totals.line);
  return order ? order : strcmp(a->name, b->name);
}

static int by_identity_and_rank(const void *left, const void *right) {
  const MergedRow *a = left, *b = right;
  int order = compare_identity(&a->row, &b->row);
  return order ? order : COMPARE(a->slowest_rank, b->slowest_rank);
}

static int longest_first(const void *left, const void *right) {
  const MergedRow *a = left, *b = right;
  int order = COMPARE(b->row.totals.time, a->row.totals.time);
  return order ? order : compare_identity(&a->row, &b->row);
}

// The rows come in with one process's totals each.
static void fold_rows(Merged *merged) {
  VECTOR_SORT(&merged->rows, by_identity_and_rank);
  size_t kept = 0;
  uint64_t rank_time = 0;
  int rank = 0;
  FOR_EACH (next, &merged->rows) {
    bool is_new = !kept || compare_identity(&merged->rows.items[kept - 1].row, &next->row) != 0;
    rank_time = (is_new || rank != next->slowest_rank ? 0 : rank_time) + next->row.totals.time;
    rank = next->slowest_rank;
    if (is_new) merged->rows.items[kept++] = *next;
    MergedRow *sum = &merged->rows.items[kept - 1];
    if (!is_new) add(&sum->row.totals, &next->row.totals);
    if (rank_time > sum->slowest_time) *sum = (MergedRow){sum->row, rank, rank_time};
  }
  merged->rows.count = kept;
  VECTOR_SORT(&merged->rows, longest_first);
}

static void add_to_rank(Merged *merged, const Profile *profile) {
  const ProfileHeader *header = &profile->header;
  if (!merged->ranks.count || merged->ranks.items[merged->ranks.count - 1].rank != header->rank)
    require(VECTOR_PUSH(&merged->ranks, (RankTotals){header->rank, header->machine}));
  RankTotals *rank = &merged->ranks.items[merged->ranks.count - 1];
  rank->elapsed += header->latest;
  FOR_EACH (row, &profile->rows) {
    if (row->totals.kind == ROW_SETUP) rank->setup_time += row->totals.time;
    if (row->totals.kind >= BUSY_KIND_COUNT) continue;
    *(row->totals.kind == ROW_KERNEL ? &rank->kernel_time : &rank->copy_time) += row->totals.time;
    rank->launches += row->totals.launches;
    rank->copy_bytes += row->totals.bytes;
  }
  merged->rank_count = MAX(merged->rank_count, (uint64_t)header->rank + 1);
}

Merged merge_profiles(const Profiles *profiles) {
  Merged merged = {.rank_count = 1};
  uint64_t origin = timeline_origin(profiles->items, profiles->count);
  FOR_EACH (profile, profiles) {
    const ProfileHeader *header = &profile->header;
    merged.elapsed = MAX(merged.elapsed, header->started - origin + header->latest);
    merged.lost_count += header->lost_count;
    if (header->rank >= 0) add_to_rank(&merged, profile);
    FOR_EACH (row, &profile->rows) {
      add(&merged.by_kind[row->totals.kind], &row->totals);
      require(VECTOR_PUSH(&merged.rows, (MergedRow){*row, header->rank}));
    }
  }
  if (merged.rank_count == 1) merged.ranks.count = 0;
  fold_rows(&merged);
  return merged;
}
