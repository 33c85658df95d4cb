// Which memory a simulated thread may touch, and how. See wire/simulator.h for the tags.
#pragma once

#include "backend/sim/state.h"

// Gives a thread its tags.
void memory_set_tags(Thread *thread);
// Takes the tag off `address`, or says why a GPU could not make this access. `is_constant` is
// whether it is known to lie in constant memory.
MUST_USE Error *memory_reach(const Thread *thread, uintptr_t *address, SimAccess access,
                             bool is_constant);

// Whether the team has found before that the host shares this address.
static inline bool memory_is_known_as_shared(const Team *team, uintptr_t address) {
  for (size_t i = 0; i < MIN(team->host_range_count, SIM_KNOWN_HOST_RANGES); i++)
    if (extent_holds(team->host_ranges[i], address)) return true;
  return false;
}
