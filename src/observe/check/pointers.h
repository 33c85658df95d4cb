// Guesses which of the program's pointers led a kernel to host memory. All need the records' lock.
#pragma once

#include "observe/check/records/ledger.h"

// A kernel is about to get this argument, which found no mapping.
void pointers_note_unmapped(const Origin *origin, uintptr_t value);
// Looks among those, and in mapped data, for the pointer that is closest below the address with
// only host memory between. If there is one, it lies at `offset` in `holder`.
void pointers_find_source(uintptr_t address, Storage *holder, ptrdiff_t *offset);
