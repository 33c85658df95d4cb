#include "cli/profile/balance.h"

enum {
  LEAST_EXCESS_PERCENT = 20, // over the mean rank's time in the kernel
  LEAST_STAKE_PERCENT = 5,   // of the rank's run
  LEAST_STAKE = 1000000,
  LONGEST_INTERRUPTION = 20000000, // a few of the scheduler's time slices
  LEAST_TELLING_LAUNCHES = 8,
};

static uint64_t excess(uint64_t time, uint64_t over) { return time - MIN(time, over); }

static const RankTotals *totals_of(const Merged *merged, int number) {
  FOR_EACH (rank, &merged->ranks)
    if (rank->rank == number) return rank;
  return NULL;
}

// One slow launch among many was interrupted, or had to start the threads.
static uint64_t excess_in_kernel(const MergedRow *kernel, uint64_t ranks) {
  const ProfileTotals *totals = &kernel->row.totals;
  uint64_t accident = 0;
  if (totals->count >= LEAST_TELLING_LAUNCHES)
    accident = excess(totals->longest, kernel->slowest_time * ranks / totals->count);
  accident = MIN(accident, LONGEST_INTERRUPTION);
  return excess(excess(kernel->slowest_time, accident), excess(totals->time, accident) / ranks);
}

// Ranks at opposite edges of a grid run different kernels for its halo, and nobody waits for that.
static uint64_t excess_in_all(const RankTotals *rank, const Merged *merged) {
  uint64_t all = 0;
  FOR_EACH (each, &merged->ranks) all += each->kernel_time + each->copy_time;
  return excess(rank->kernel_time + rank->copy_time, all / merged->rank_count);
}

uint64_t balance_time_at_stake(const MergedRow *kernel, const Merged *merged) {
  const RankTotals *rank = totals_of(merged, kernel->slowest_rank);
  if (!rank) return 0;
  uint64_t own = excess_in_kernel(kernel, merged->rank_count);
  if (own < kernel->row.totals.time / merged->rank_count / 100 * LEAST_EXCESS_PERCENT) return 0;
  uint64_t stake = MIN(own, excess_in_all(rank, merged));
  uint64_t run = excess(rank->elapsed, rank->setup_time);
  return stake < MAX(LEAST_STAKE, run / 100 * LEAST_STAKE_PERCENT) ? 0 : stake;
}
