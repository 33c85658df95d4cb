// Whether a launch meets the terms of a variant: see wire/variants.h. It takes no lock.
#pragma once

#include "backend/backend.h"
#include "openmp/map/plan.h"
#include "wire/variants.h"

typedef VECTOR(TermStep) Terms;

// What the variant needs of its launch, if the terms hold.
typedef struct {
  uint64_t covered; // iterations; 0 if it takes any grid
  Cover cover;
  bool guesses_count;
  Warps warps;
  size_t argument_count;
  uint64_t arguments[MOST_ADDED_ARGUMENTS];
} VariantNeeds;

// The result of a step that has one. Only an argument and the size of the team need `launch`.
uint64_t terms_compute(const TermStep *step, const uint64_t *values, const Launch *launch);

// The plan is placed, and its results are the last of the launch's arguments, which are words.
bool terms_hold(const Terms *terms, const Launch *launch, const Plan *plan, VariantNeeds *needs);
