// Precompiled headers. One of clang's fits a single compilation, and a source has one for the host
// and one for each device. So the file that Ferry writes is a response file, which names the header
// and the preprocessor's options, and each compilation that uses it reads the header itself.
#pragma once

#include "toolchain/command_line.h"

// Takes one of the line's `headers` out of it. Returns the line that checks its syntax.
CommandLine precompiled_header_split_off(CommandLine *line, const char *header);
// Writes the output of that line, or exits.
void precompiled_header_write(const CommandLine *check, const char *header);

// Replaces the line's use of a precompiled header, if it has one, by what that stands for.
MUST_USE Error *precompiled_header_expand(CommandLine *line);
