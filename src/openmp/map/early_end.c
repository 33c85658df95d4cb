// Ending a plan while its work is still queued. The table changes as if the work had finished, but
// the plan keeps its pins, so no memory that the work uses is freed.
#include "openmp/map/internal.h"

// Beyond these, waiting costs little beside what has been queued.
enum { MOST_KEPT_ENTRIES = 256, MOST_DEAD_BYTES = 8 * MIB };

static size_t size_of(const MapEntry *entry) { return entry->end - entry->begin; }

bool plan_keeps(const Plan *plan, const MapEntry *entry) {
  FOR_EACH (kept, &plan->kept) {
    if (*kept == entry) return true;
  }
  return false;
}

// What arrives with an upload must be gone again before another thread can find it.
bool map_may_end_early(const Plan *plan) {
  if (plan->partial || plan->kept.count + plan->uses.count > MOST_KEPT_ENTRIES) return false;
  bool is_target = plan->kind == CONSTRUCT_TARGET;
  size_t dead_size = plan->dead_size;
  FOR_EACH (use, &plan->uses) {
    if (use->is_new && use->returns) return false;
    if (use->arrives && plan->uploads.count && !(is_target && use->is_new)) return false;
    if (is_target ? use->is_new : use->is_leaving) dead_size += size_of(use->entry);
  }
  return dead_size <= MOST_DEAD_BYTES;
}

// The program may have associated memory that the host can read.
static bool needs_finished_work(const Plan *plan, const Use *use) {
  const Ticket *ticket = use->entry->ticket;
  bool has_uploads = plan->uploads.count || plan->row_uploads.count;
  if (has_uploads && use->entry->binding == BINDING_ASSOCIATED) return true;
  return use_is_last_holder(use) && (use->returns || (ticket && ticket != &plan->arrival));
}

static void keep(Plan *plan, const Use *use) {
  MapEntry *entry = use->entry;
  if (entry->is_removed || entry->is_private) plan->dead_size += size_of(entry);
  if (!use->is_new && plan_keeps(plan, entry))
    entry->pins--;
  else
    VECTOR_PUT(&plan->kept, entry);
}

static bool end_early(Plan *plan) {
  FOR_EACH (use, &plan->uses) {
    if (needs_finished_work(plan, use)) return false;
  }
  ticket_close(&plan->arrival);
  ticket_close(&plan->departure);
  FOR_EACH (use, &plan->uses) {
    if (plan->kind == CONSTRUCT_TARGET) use_drop_references(plan, use);
    keep(plan, use);
  }
  plan->uses.count = 0;
  return true;
}

Error *map_end_early(Plan *plan, bool *has_ended) {
  *has_ended = true;
  if (!plan->uses.count) return NULL;
  TRY(VECTOR_RESERVE(&plan->kept, plan->uses.count));
  lock_take(&plan->table->lock);
  *has_ended = end_early(plan);
  return plan_unlock(plan, NULL);
}

Error *map_release_kept(Plan *plan) {
  plan->dead_size = 0;
  if (!plan->kept.count) return NULL;
  TRY(VECTOR_RESERVE(&plan->frees, plan->kept.count + plan->uses.count));
  lock_take(&plan->table->lock);
  FOR_EACH (entry, &plan->kept) plan_unpin(plan, *entry);
  plan->kept.count = 0;
  return plan_unlock(plan, NULL);
}
