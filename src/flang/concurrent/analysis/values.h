// What is known of the whole numbers that the body of a fir.do_concurrent.loop computes.
#pragma once

#include "flang/concurrent/analysis/accesses.h"
#include "flang/concurrent/analysis/polynomials.h"

// A number that is the same throughout the loop, or else a counter.
typedef struct {
  const char *key;
  bool is_counter;
  Polynomial first, last, step;
} Symbol;

typedef struct {
  MlirValue value;
  Polynomial polynomial;
} KnownValue;

typedef struct {
  MlirOperation loop;
  Accesses accesses;      // to all variables, the loop's own included
  VECTOR(Symbol) symbols; // the loop's own indices are the first
  size_t index_count;
  VECTOR(KnownValue) known;
} LoopValues;

LoopValues values_start(MlirOperation loop);
// Unknown if it depends on the iteration in any other way than through sums and products of
// counters. A counter's symbol comes after the counters in its bounds.
Polynomial values_polynomial(LoopValues *values, MlirValue value);
// Whether they are computed alike. Both must be from one pass through one block.
bool values_are_equal(const LoopValues *values, MlirValue first, MlirValue second);
