// flang has no -fsanitize. The sanitizers that are passes of LLVM's can run on its bitcode.
#pragma once

#include "command/words.h"

// The options with which `opt` does what the -fsanitize and -fno-sanitize among `words` ask for;
// none if there is nothing to do. Exits if that needs the compiler's own help.
Words sanitizers_options_for_opt(const Words *words);
