// Whether a kernel's arguments point at different storage.
#include "openmp/map/internal.h"

enum { MOST_RESULTS = 64 };

// A binding's storage may be reached by name, or lie within another mapping's. The plan's pins keep
// the entry, whose block never changes, so this needs no lock.
static bool has_own_storage(const Plan *plan, const MapItem *item) {
  return item->use != NO_USE && plan->uses.items[item->use].entry->block;
}

static bool are_null(const Plan *plan, uint64_t results) {
  for (; results; results &= results - 1) {
    size_t result = (size_t)__builtin_ctzll(results);
    if (result >= plan->results.count || plan->results.items[result]) return false;
  }
  return true;
}

bool map_results_are_distinct(const Plan *plan, uint64_t accessed, uint64_t written) {
  uint64_t mapped = 0, uses = 0, written_uses = 0;
  FOR_EACH (item, &plan->items) {
    if ((uint32_t)item->result >= MOST_RESULTS || !(accessed >> item->result & 1)) continue;
    if (!has_own_storage(plan, item)) continue;
    // Of a plan with very many entries, two may be taken for one.
    uint64_t use = (uint64_t)1 << item->use % 64;
    bool is_written = written >> item->result & 1;
    if (use & (is_written ? uses : written_uses)) return false;
    uses |= use;
    written_uses |= is_written ? use : 0;
    mapped |= (uint64_t)1 << item->result;
  }
  return are_null(plan, accessed & ~mapped);
}
