// Where the devices and the compiler come from when a command line does not name them. The first
// that speaks decides: the environment, a link's objects, the build folder's record, and the
// offload flags. docs/build-systems.md has the whole order.
#pragma once

#include "toolchain/command_line.h"
#include "toolchain/compiler.h"

// Fills in Ferry's options as if they had been given. A configure probe also records the choice.
MUST_USE Error *choice_complete(CommandLine *line, Language language);
