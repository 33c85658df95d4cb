// The runtimes of clang's sanitizers in a link. A process has one copy of each, in its executable,
// and the CPU device's images call that.
#pragma once

#include "toolchain/shims/link_inputs.h"
#include "toolchain/shims/settings.h"

// If the input is such a runtime, changes the line to suit it and returns true. Every other input
// keeps its place.
bool sanitizers_take_runtime(const LinkInput *input, const LinkSettings *settings, Words *line);
