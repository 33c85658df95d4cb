// Functions' names as their authors wrote them. Thread-safe.
#pragma once

#include "base/text.h"

// Undoes the mangling of C++ and of flang. Any other name comes back as it is. A long one is
// abbreviated, so that it leaves room for the rest of a message.
Text demangle(const char *symbol);
// The same at any length, for the caller to free. NULL if there is no memory.
char *demangle_whole(const char *symbol);
