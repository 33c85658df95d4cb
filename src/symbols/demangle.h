// Functions' names as their authors wrote them. Thread-safe.
#pragma once

#include "base/text.h"

// Undoes the mangling of C++ and of flang. Any other name comes back as it is.
Text demangle(const char *symbol);
