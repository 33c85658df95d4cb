// A *sketch* is a copy of a kernel that never runs. Its serial code, and later its regions, are
// inlined into it, so that the numbers which they use show as arithmetic on the arguments.
#pragma once

#include "passes/analysis/call_graph.h"

typedef struct {
  LLVMValueRef function;
  Values regions; // but for the last step of a reduction among the teams
  bool has_all_regions;
} Sketch;

// `leading` has the functions that lead to a region.
Sketch sketch_make(const CallGraph *graph, const Table *leading, LLVMValueRef kernel);
void sketch_free(Sketch *sketch);

// These return a signed number of 64 bits that the host can compute, or else NULL.
// The most threads that a region asks for. `are_equal` tells if each asks for as many.
LLVMValueRef sketch_most_threads(const Sketch *sketch, bool *are_equal);
// The length of the longest of `count` loops in the regions, which it uses up.
LLVMValueRef sketch_longest_loop(Sketch *sketch, unsigned count);
