// The shim for the GPUs' linkers, clang-nvlink-wrapper and ld.lld. Under clang 18 it stands for
// nvlink too, and runs Ferry's passes, which that release's linker wrapper cannot load.
//
// For a simulator, the real linker still links and optimizes the IR exactly as for a GPU, but stops
// there. ferry-ir then compiles that IR for the host, and the image is a shared object. With --pgo,
// ferry-ir first lays out each input's counters: their names would collide in the link.
#pragma once

// Returns the exit status.
int shim_gpu_linker(const char *name, char **arguments);
