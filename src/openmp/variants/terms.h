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
  size_t argument_count;
  uint64_t arguments[MOST_ADDED_ARGUMENTS];
} VariantNeeds;

// The plan is placed, and its results are the last of the launch's arguments, which are words.
bool terms_hold(const Terms *terms, const Launch *launch, const Plan *plan, VariantNeeds *needs);
