#include "observe/check/races/team_memory.h"

#include "observe/check/records/state.h"

#include <string.h>

static VECTOR(Extent) parts;

void team_memory_add(Extent extent) {
  HOLD_RECORDS();
  if (extent_size(extent)) check_require(VECTOR_PUSH(&parts, extent));
}

void team_memory_remove(Extent image) {
  HOLD_RECORDS();
  for (size_t i = parts.count; i-- > 0;)
    if (extents_overlap(parts.items[i], image)) parts.items[i] = parts.items[--parts.count];
}

static bool is_listed(uintptr_t address) {
  FOR_EACH (part, &parts)
    if (extent_holds(*part, address)) return true;
  return false;
}

bool team_memory_holds(uintptr_t address) {
  HOLD_RECORDS();
  return is_listed(address);
}

SavedMemory team_memory_save(void) {
  SavedMemory saved = {0};
  HOLD_RECORDS();
  FOR_EACH (part, &parts) {
    const SavedPart copy = {*part, check_clone((void *)part->begin, extent_size(*part))};
    check_require(VECTOR_PUSH(&saved, copy));
  }
  return saved;
}

// Another host thread may have unloaded an image meanwhile.
void team_memory_restore(SavedMemory *saved) {
  HOLD_RECORDS();
  FOR_EACH (part, saved) {
    if (is_listed(part->extent.begin))
      memcpy((void *)part->extent.begin, part->bytes, extent_size(part->extent));
    free(part->bytes);
  }
  VECTOR_FREE(saved);
}
