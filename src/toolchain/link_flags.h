// Those of flags.h that only a link takes: they lead each release's linker wrapper to Ferry's
// libraries, passes and shims.
#pragma once

#include "toolchain/toolchain.h"

void link_flags_add(const Toolchain *toolchain, Words *flags);
