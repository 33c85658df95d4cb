// The images' variables of which each team has its own (wire/team_memory.h). Teams use the one copy
// in turn. Thread-safe; not under the records' lock.
#pragma once

#include "base/vector.h"
#include "observe/check/records/shadow.h"

void team_memory_add(Extent extent);
void team_memory_remove(Extent image);
bool team_memory_holds(uintptr_t address);

typedef struct {
  Extent extent;
  void *bytes;
} SavedPart;

typedef VECTOR(SavedPart) SavedMemory;

// Round a team's pause. The second frees what the first returned.
SavedMemory team_memory_save(void);
void team_memory_restore(SavedMemory *saved);
