// Building under ccache. It knows a compilation by its words, its files and the output of -E. It
// sees neither Ferry's variables, nor the compiler behind Ferry, nor the devices' side of a source.
//
// So under ccache the output of -E ends with a digest of all that. It also names a file that keeps
// ccache from its direct mode, which would answer without running -E at all.
#pragma once

#include "toolchain/toolchain.h"

bool compiler_cache_is_calling(void);
// For a line with -E. Returns the exit status.
int compiler_cache_preprocess(const Toolchain *toolchain, const CommandLine *line);
// ccache's depend mode goes by the list of dependencies in place of -E. This file among them stops
// it.
const char *compiler_cache_dependency(void);
// Refuses to compile what compiler_cache_preprocess has written, which is the host's side alone.
MUST_USE Error *compiler_cache_check_sources(const CommandLine *line);
