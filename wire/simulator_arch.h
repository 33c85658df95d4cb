// To the compiler a simulator is a GPU of an architecture that is hardly in use, so a program can
// be built for it and for real GPUs at once. It stands in its vendor's list of architectures, and
// only the device link differs: see toolchain/shims/gpu_linker.h.
#pragma once

#define SIM_ARCH "sm_72"
#define SIM64_ARCH "gfx909"
