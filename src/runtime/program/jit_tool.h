// Runs ferry-ir, which holds all use of LLVM, as a process of its own. Its input and output are
// files in memory, so nothing is left behind.
#pragma once

#include "base/file.h"
#include "image/elf.h"

// `arguments` end with NULL, and the first is for the tool's own name. Fails with ERROR_UNAVAILABLE
// if the tool or LLVM is missing, and with ERROR_DAMAGED if it refuses the input.
MUST_USE Error *jit_tool_run(const char **arguments, Bytes input, Buffer *output);
