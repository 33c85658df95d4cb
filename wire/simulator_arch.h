// The processors whose code is for the simulators, and for no GPU.
#pragma once

// To the compiler a simulator is a GPU of an architecture that is hardly in use, so a program can
// be built for it and for real GPUs at once. It stands in the vendor's list below, and only the
// device link differs: see shims/gpu_linker.h.
#define SIM_ARCH "sm_72"
#define SIM64_ARCH "gfx909"
