// What a program may do with a variable, found by following its address through arithmetic, calls,
// parallel regions and the memory of other locals.
#pragma once

#include "passes/analysis/call_graph.h"

typedef struct {
  bool is_captured;  // a parallel region gets the address, or a way to it
  bool is_published; // the address goes where it cannot be followed
  bool is_read, is_written;
  Values region_accesses; // the instructions that may use it or pass it on inside a region
  Values region_writes;   // those that may write to it
  // These two are of the variable's own function.
  Values accesses;   // the instructions that may use it or pass it on, regions aside
  Values containers; // the objects that may hold its address
} Escape;

// `variable` is an alloca, or a parameter that points at one. If it is published, the rest is only
// a part of the truth.
Escape escape_of(const CallGraph *graph, LLVMValueRef variable);
void escape_free(Escape *escape);
