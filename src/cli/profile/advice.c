#include "cli/profile/advice.h"

#include "cli/cli.h"
#include "cli/profile/balance.h"
#include "event/describe.h"

#include <inttypes.h>
#include <string.h>

enum {
  LEAST_RESENDS = 3,
  LEAST_ALLOCATIONS = 10,
  LEAST_ALLOCATION_SIZE = 64 * KIB, // smaller ones share a block from the pool
  LEAST_KERNEL_TIME = 50000,        // a shorter kernel mostly waits for its own launch
};

typedef struct {
  const char *kind;
  const ProfileRow *row;
  uint64_t time;
  const char *text;
} Advice;

typedef VECTOR(Advice) AdviceList;

static void advise(AdviceList *list, Advice advice) { require(VECTOR_PUSH(list, advice)); }

static uint64_t share(uint64_t time, uint64_t part, uint64_t whole) {
  return whole ? (uint64_t)((double)time * (double)MIN(part, whole) / (double)whole) : 0;
}

static bool is_routine(const ProfileRow *row) { return text_starts_with(row->name, "omp_target_"); }

static const char *data_of(const ProfileRow *row) {
  if (!*row->name) return "Data without a name";
  return string_format(is_routine(row) ? "The data of %s" : "'%s'", row->name);
}

// Returns whether there was any.
static bool advise_on_uploads(AdviceList *list, const ProfileRow *row, uint64_t ranks) {
  const ProfileTotals *totals = &row->totals;
  size_t before = list->count;
  if (totals->unchanged >= LEAST_RESENDS * ranks)
    advise(list, (Advice){"redundant-copy", row,
                          share(totals->time, totals->unchanged_bytes, totals->bytes),
                          string_format("%s was sent again unchanged %" PRIu64 " times (%s). If no "
                                        "kernel writes it, send it once, as with `target data` "
                                        "around the loop.",
                                        data_of(row), totals->unchanged,
                                        text_of_bytes(totals->unchanged_bytes).chars)});
  if (totals->round_trips >= LEAST_RESENDS * ranks)
    advise(list,
           (Advice){"round-trip", row, share(totals->time, totals->round_trip_bytes, totals->bytes),
                    string_format("%s came from the device and went back unchanged %" PRIu64
                                  " times (%s). Keep it there with `target data`, and use `target "
                                  "update from` where the host reads it.",
                                  data_of(row), totals->round_trips,
                                  text_of_bytes(totals->round_trip_bytes).chars)});
  return list->count > before;
}

// Frees are timed by construct, so a variable gets its share of them all.
static void advise_on_allocations(AdviceList *list, const ProfileRow *row, const Merged *merged) {
  const ProfileTotals *totals = &row->totals, *by_kind = merged->by_kind;
  if (totals->count < LEAST_ALLOCATIONS * merged->rank_count ||
      totals->bytes / totals->count < LEAST_ALLOCATION_SIZE ||
      by_kind[ROW_FREE].count < LEAST_ALLOCATIONS * merged->rank_count)
    return;
  uint64_t frees = share(by_kind[ROW_FREE].time, totals->bytes, by_kind[ROW_ALLOCATION].bytes);
  advise(list, (Advice){"allocation-in-loop", row, totals->time + frees,
                        string_format("%s was allocated %" PRIu64 " times. Allocate it once, %s.",
                                      data_of(row), totals->count,
                                      is_routine(row) ? "before the loop"
                                                      : "with `target data map(alloc: ...)` around "
                                                        "the loop")});
}

static void advise_on_teams(AdviceList *list, const ProfileRow *row) {
  const ProfileTotals *totals = &row->totals;
  if (!totals->count || totals->time / totals->count < LEAST_KERNEL_TIME ||
      totals->idle_time < totals->time / 4)
    return;
  advise(list, (Advice){"too-few-teams", row, totals->idle_time,
                        string_format("The kernel in %s ran with %" PRIu64 " team%s on %" PRIu64
                                      " compute units. Use `teams distribute`, collapse its loops, "
                                      "or raise num_teams; in CUDA or HIP, launch more blocks.",
                                      profile_row_title(row).chars, totals->least_teams,
                                      totals->least_teams == 1 ? "" : "s", totals->compute_units)});
}

// A lack of devices is told only at the first construct that meets it.
static const char *why_on_host(const ProfileRow *region, const Merged *merged) {
  const char *reason = "the program or OMP_TARGET_OFFLOAD asked for that";
  FOR_EACH (each, &merged->rows) {
    const ProfileRow *row = &each->row;
    if (row->totals.kind != ROW_REFUSAL) continue;
    if (row->totals.line == region->totals.line && strcmp(row->file, region->file) == 0)
      return row->name;
    if (!merged->by_kind[ROW_CONSTRUCT].count) reason = row->name;
  }
  return reason;
}

static void advise_on_fallback(AdviceList *list, const ProfileRow *row, const Merged *merged) {
  advise(list, (Advice){"ran-on-host", row, row->totals.time,
                        string_format("A target region ran on the host %" PRIu64 " time%s: %s. See "
                                      "`ferry info PROGRAM`.",
                                      row->totals.count, row->totals.count == 1 ? "" : "s",
                                      why_on_host(row, merged))});
}

static void advise_on_balance(AdviceList *list, const MergedRow *merged_row, const Merged *merged) {
  const ProfileRow *row = &merged_row->row;
  uint64_t time = balance_time_at_stake(merged_row, merged);
  if (!time) return;
  advise(list,
         (Advice){"imbalance", row, time,
                  string_format("Rank %d spent %s in the kernel in %s, and the mean rank %s. "
                                "Share its work more evenly.",
                                merged_row->slowest_rank,
                                describe_duration(merged_row->slowest_time).chars,
                                profile_row_title(row).chars,
                                describe_duration(row->totals.time / merged->rank_count).chars)});
}

static int most_at_stake_first(const void *left, const void *right) {
  const Advice *a = left, *b = right;
  return (a->time < b->time) - (a->time > b->time);
}

static AdviceList gather(const Merged *merged) {
  AdviceList list = {0};
  json_t *resent = json_object(); // the remedy for those saves their allocations too
  FOR_EACH (each, &merged->rows) {
    if (each->row.totals.kind == ROW_UPLOAD &&
        advise_on_uploads(&list, &each->row, merged->rank_count))
      json_object_set_new_nocheck(resent, each->row.name, json_true());
  }
  FOR_EACH (each, &merged->rows) {
    const ProfileRow *row = &each->row;
    if (row->totals.kind == ROW_ALLOCATION && !json_object_get(resent, row->name))
      advise_on_allocations(&list, row, merged);
    if (row->totals.kind == ROW_ON_HOST) advise_on_fallback(&list, row, merged);
    if (row->totals.kind != ROW_KERNEL) continue;
    advise_on_teams(&list, row);
    advise_on_balance(&list, each, merged);
  }
  return list;
}

json_t *advice_for(const Merged *merged) {
  AdviceList list = gather(merged);
  VECTOR_SORT(&list, most_at_stake_first);
  json_t *all = json_array();
  FOR_EACH (advice, &list) {
    json_array_append_new(all, json_pack("{s:s, s:o, s:o, s:o, s:o}", "kind", advice->kind, "name",
                                         json_of_text(advice->row->name), "place",
                                         json_of_text(row_place(advice->row, true)), "time",
                                         json_of_count(advice->time), "text",
                                         json_of_text(advice->text)));
  }
  return all;
}
