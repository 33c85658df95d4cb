// Formatted strings for the `ferry` command and the compilers' plugins, which are short-lived and
// need not free them. The runtime never calls this, since it must outlive a lack of memory.
#pragma once

#include "base/util.h"

// Ends the process with a message if there is no memory.
PRINTF_LIKE(1) __attribute__((returns_nonnull)) char *string_format(const char *format, ...);
