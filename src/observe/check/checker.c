#include "observe/check/checker.h"

#include "observe/check/access.h"
#include "observe/check/coherence.h"
#include "observe/check/follow.h"
#include "observe/check/lifetimes.h"
#include "observe/check/mpi/follow.h"
#include "observe/check/race_finder.h"
#include "observe/check/races/team_memory.h"
#include "observe/check/records/objects.h"
#include "observe/check/records/state.h"
#include "observe/check/records/variables.h"
#include "observe/check/repeats.h"

#include <stdlib.h>
#include <unistd.h>

static pid_t process; // 0 while the checker sleeps

Error *checker_start(void) {
  const char *journal = getenv(JOURNAL_VARIABLE);
  if (!journal || !*journal) return NULL;
  TRY(report_start(journal));
  TRY(state_start());
  TRY(coherence_start());
  TRY(stack_start());
  TRY(repeats_start());
  TRY(race_finder_start());
  follow_events();
  process = getpid();
  return NULL;
}

// A child of fork has its parent's mappings, which are not its own to end.
void checker_finish(void) {
  if (process && process == getpid()) lifetimes_report_leaks();
}

static void attach(ProbeView *view) {
  objects_attach(view);
  if (!view->is_device) variables_add_globals(view);
}

static void detach(const ProbeView *view) {
  const Extent object = objects_extent_around(view);
  lifetimes_end_object(object);
  variables_remove_globals(object);
  team_memory_remove(object);
}

const CheckLink *checker_link(void) {
  static const CheckLink link = {
      attach,
      detach,
      access_touch,
      access_copy,
      access_touch_in_library,
      lifetimes_allocated,
      lifetimes_may_free,
      lifetimes_unmapping,
      regions_submitting,
      regions_submitted,
      regions_waited,
      race_finder_attach,
      mpi_follow,
  };
  return process ? &link : NULL;
}

bool checker_forbids_kernels(const void *host, size_t size) {
  return checker_link() && access_is_closed_to_kernels((uintptr_t)host, size);
}
