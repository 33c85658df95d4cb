// The demangler of GNU's library refuses a symbol of over 1,024 bytes.
#pragma once

#include "base/text.h"

// A short symbol for the same C++ function, with "..." for each list of template arguments and a
// hash of the whole for its parameters. A lambda gets the name of the function that it is in. The
// result demangles only if the original's name was understood.
Text outline_of_symbol(const char *symbol);
