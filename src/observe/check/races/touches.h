// Enters a kernel's loads and stores in the history, and finds those that conflict. Any thread may
// call the hooks; they do nothing unless it is the present agent.
#pragma once

#include "observe/check/link.h"
#include "observe/check/races/conflicts.h"

// For reads and for writes of 1, 2, 4 and 8 bytes.
extern RaceHook *const touches_hooks[2][RACE_SIZES];
void touches_range_hook(uintptr_t address, size_t size, bool is_write, const void *caller);

// On the present agent's behalf.
void touches_enter(const Touch *touch);
