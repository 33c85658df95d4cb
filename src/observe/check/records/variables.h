// Where the instrumented host code's globals and local arrays begin and end. Thread-safe; these
// take the records' lock. A thread knows only its own locals.
#pragma once

#include "observe/check/records/shadow.h"

// From the symbol table of the executable or library that has `address`, unless it is stripped.
void variables_add_globals(const void *address);
void variables_remove_globals(Extent object);

// `return_address` is that of the array's function.
void variables_add_local(Extent array, const void *return_address);
void variables_remove_local(Extent array);

// Empty if none is known there.
Extent variables_global_around(uintptr_t address);
Extent variables_local_around(uintptr_t address);
// Whether the array is sure to be there still: longjmp and exceptions end a function unseen. Slow.
bool variables_local_is_live(Extent array);
