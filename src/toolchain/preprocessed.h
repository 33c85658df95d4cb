// Sources that have been through the preprocessor. That ran for the host, and clang compiles them
// for no device.
#pragma once

#include "toolchain/command_line.h"

// Fails if one of the line's would lose device code.
MUST_USE Error *preprocessed_check(const CommandLine *line);
