// Stands in for the GPUs' linkers, clang-nvlink-wrapper and ld.lld, in a build for a simulator.
//
// The real linker still links and optimizes the IR, exactly as for a GPU, but stops there. ferry-ir
// then compiles that IR for the host, and the image is a shared object. A link for a real GPU goes
// to the real linker, or to a stand-in of cli/assembler.h.
#pragma once

// What the recipe tells it, among the linker's own arguments.
#define SIMULATOR_TOOLS_FLAG "--ferry-tools="      // the folder of the real linker
#define SIMULATOR_OPTIMIZE_FLAG "--ferry-optimize" // the host's code is to be fast
#define SIMULATOR_NOTED_FLAG "--ferry-noted"       // the inputs are notes from the stand-in ptxas
#define COUNTERS_FLAG "--ferry-counters" // the inputs may be instrumented: see wire/counters.h
#define SIMULATOR_LINKED_FLAG "--ferry-linked" // the one input is linked and optimized already

int stand_in_for_gpu_linker(const char *name, char **arguments);
