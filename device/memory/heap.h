// Heap memory for the length of a scope. A grid may want more of it at once than there is, so a
// thread that finds the heap full waits for others to return theirs.
#pragma once

#include "device/primitives.h"

// Ends the kernel if waiting cannot help.
void *__ferry_heap_borrow(size_t size);
void __ferry_heap_return(void *memory);
