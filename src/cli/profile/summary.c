#include "cli/profile/summary.h"

#include "cli/cli.h"
#include "cli/profile/advice.h"

#include <inttypes.h>

enum { SUMMARY_VERSION = 1 };

static void set(json_t *object, const char *key, uint64_t count) {
  json_object_set_new(object, key, json_of_count(count));
}

static void set_ratio(json_t *object, const char *key, double amount, uint64_t whole) {
  if (whole) json_object_set_new(object, key, json_real(amount / (double)whole));
}

static void add_shape(json_t *entry, const ProfileTotals *totals) {
  if (!totals->most_teams) return;
  set(entry, "least_teams", totals->least_teams);
  set(entry, "teams", totals->most_teams);
  set(entry, "threads", totals->most_threads);
  if (totals->registers) set(entry, "registers", totals->registers);
  set(entry, "shared_bytes", totals->shared_size);
  set(entry, "local_bytes", totals->local_size);
}

static json_t *about_row(const MergedRow *merged_row, uint64_t rank_count) {
  const ProfileRow *row = &merged_row->row;
  const ProfileTotals *totals = &row->totals;
  json_t *entry = json_pack("{s:s, s:o, s:o}", "kind", profile_kind_name(totals->kind), "name",
                            json_of_text(row->name), "place", json_of_text(row_place(row, true)));
  set(entry, "count", MAX(totals->count, totals->launches));
  set(entry, "time", totals->time);
  if (totals->count) set(entry, "mean", totals->time / totals->count);
  set(entry, "longest", totals->longest);
  if (totals->bytes) set(entry, "bytes", totals->bytes);
  if (totals->bytes && totals->kind < BUSY_KIND_COUNT)
    set_ratio(entry, "gigabytes_per_second", (double)totals->bytes, totals->time);
  add_shape(entry, totals);
  if (rank_count > 1 && merged_row->slowest_rank >= 0) {
    set(entry, "slowest_rank", (uint64_t)merged_row->slowest_rank);
    set_ratio(entry, "imbalance", (double)merged_row->slowest_time * (double)rank_count,
              totals->time);
  }
  return entry;
}

static json_t *about_rows(const Merged *merged, RowKind first, RowKind last) {
  json_t *all = json_array();
  FOR_EACH (each, &merged->rows) {
    if (each->row.totals.kind >= first && each->row.totals.kind <= last)
      json_array_append_new(all, about_row(each, merged->rank_count));
  }
  return all;
}

static json_t *about_ranks(const Merged *merged) {
  json_t *all = json_array();
  uint64_t busy = 0;
  FOR_EACH (rank, &merged->ranks) busy += rank->kernel_time + rank->copy_time;
  FOR_EACH (rank, &merged->ranks) {
    json_t *entry =
        json_pack("{s:i, s:o}", "rank", rank->rank, "machine", json_of_text(rank->machine));
    set(entry, "elapsed", rank->elapsed);
    set(entry, "launches", rank->launches);
    set(entry, "kernel_time", rank->kernel_time);
    set(entry, "copy_time", rank->copy_time);
    set(entry, "bytes", rank->copy_bytes);
    set(entry, "time", rank->kernel_time + rank->copy_time);
    set_ratio(entry, "imbalance", (double)count_at(entry, "time") * (double)merged->rank_count,
              busy);
    json_array_append_new(all, entry);
  }
  return all;
}

static json_t *gather_notes(const Merged *merged, const char *failure) {
  json_t *notes = json_array();
  bool lacks_names = false;
  if (failure) json_array_append_new(notes, json_of_text(failure));
  FOR_EACH (each, &merged->rows) {
    const ProfileRow *row = &each->row;
    lacks_names |= row->totals.kind < BUSY_KIND_COUNT && !*row->name && !*row->file;
    if (row->totals.launches > row->totals.count)
      json_array_append_new(
          notes, json_of_text(string_format("The kernel in %s (%s) had not finished at the end.",
                                            profile_row_title(row).chars, row_place(row, true))));
  }
  if (lacks_names)
    json_array_append_new(notes, json_string("Some names and places are unknown. Compile with "
                                             "`ferry cc` or -g to get them."));
  if (merged->lost_count)
    json_array_append_new(
        notes, json_sprintf("%" PRIu64 " events were not counted: a process has room for %d rows, "
                            "and needs room on the disk.",
                            merged->lost_count, PROFILE_MOST_ROWS));
  return notes;
}

static json_t *about_totals(const Merged *merged) {
  const ProfileTotals *by_kind = merged->by_kind;
  json_t *totals = json_object();
  set(totals, "elapsed", merged->elapsed);
  set(totals, "launches", by_kind[ROW_KERNEL].launches);
  set(totals, "kernel_time", by_kind[ROW_KERNEL].time);
  set(totals, "upload_time", by_kind[ROW_UPLOAD].time);
  set(totals, "upload_bytes", by_kind[ROW_UPLOAD].bytes);
  set(totals, "download_time", by_kind[ROW_DOWNLOAD].time);
  set(totals, "download_bytes", by_kind[ROW_DOWNLOAD].bytes);
  set(totals, "setup_time", by_kind[ROW_SETUP].time);
  return totals;
}

json_t *summary_of(const Profiles *profiles, const char *failure) {
  const Merged merged = merge_profiles(profiles);
  return json_pack("{s:i, s:o, s:o, s:o, s:o, s:o, s:o, s:o, s:o}", "version", SUMMARY_VERSION,
                   "program", json_of_text(profiles->count ? profiles->items->header.program : ""),
                   "totals", about_totals(&merged), "notes", gather_notes(&merged, failure),
                   "advice", advice_for(&merged), "kernels",
                   about_rows(&merged, ROW_KERNEL, ROW_KERNEL), "copies",
                   about_rows(&merged, ROW_UPLOAD, ROW_DEVICE_COPY), "host",
                   about_rows(&merged, ROW_ALLOCATION, ROW_ON_HOST), "ranks", about_ranks(&merged));
}
