// Keeps elements of the compiler's array of bases from the start of a data region to its end, while
// the program finds device addresses in their place. Thread-safe, since a task may change threads.
#pragma once

#include "base/error.h"

MUST_USE Error *saved_base_keep(void *const *element);
// Gives the value that was kept, and forgets it. If none was, the element is as the compiler left
// it.
uintptr_t saved_base_take(void *const *element);
