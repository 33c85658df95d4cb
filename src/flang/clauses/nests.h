// The loops of an omp.loop_nest, of which there are several with `collapse`.
#pragma once

#include "flang/fir.h"

typedef struct {
  MlirValue counter, first, last, step;
} NestedLoop;

typedef VECTOR(NestedLoop) NestedLoops;

// The outermost comes first. Bounds that the host computes are built again in the target region,
// which moves the place of insertion.
NestedLoops nest_loops(MlirOperation nest);
// Where an iteration ends.
Operations nest_ends(MlirOperation nest);
// Builds the number of the loop's whole steps from one value to another, as an i64.
MlirValue nest_build_steps(const NestedLoop *loop, MlirValue from, MlirValue to);
// Builds the test for the last iteration of them all.
MlirValue nest_build_is_last(const NestedLoops *loops);
// Whether the host computes the bounds, which no other operation of the kernel may then use.
bool nest_has_bounds_from_host(MlirOperation nest);
