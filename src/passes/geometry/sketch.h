// A *sketch* is a copy of a kernel that never runs. Its serial code, and if wanted its regions, are
// inlined into it, so that the numbers which they use show as arithmetic on the arguments.
#pragma once

#include "passes/analysis/call_graph.h"

typedef struct {
  LLVMValueRef function;
  Values asks;    // each region's num_threads
  Values lengths; // of the regions' loops, as far as the host can compute them
  bool has_all_regions;
} Sketch;

// `leading` has the functions that lead to a region. With its regions a sketch shows more, such as
// a captured variable that they only read, but as if one thread ran them: it gives only guesses.
Sketch sketch_make(const CallGraph *graph, const Table *leading, LLVMValueRef kernel, Depth depth);
void sketch_free(Sketch *sketch);

// Whether the host can compute each num_threads.
bool sketch_knows_asks(const Sketch *sketch);

// These return a signed number of 64 bits that the host can compute, or else NULL.
// The most threads that a region asks for. `are_equal` tells if each asks for as many.
LLVMValueRef sketch_most_threads(const Sketch *sketch, bool *are_equal);
// The length of the longest of `count` loops in the regions.
LLVMValueRef sketch_longest_loop(const Sketch *sketch, unsigned count);
