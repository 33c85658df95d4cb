// Tells the user why a program cannot be built for a GPU: one line for each cause.
#pragma once

#include "base/text.h"
#include "passes/ir.h"

// All zero is none.
typedef struct {
  VECTOR(char *) causes;
} Refusals;

// The user's line that leads to `culprit`, which is an instruction, function or variable. If there
// is none, a header's line or a function's name.
Text refusals_place_of(LLVMValueRef culprit);
// Prints `error`, which it takes over, unless that cause has been given already. The message starts
// with the place of `culprit`, unless that is NULL.
void refusals_add(Refusals *refusals, LLVMValueRef culprit, Error *error);
// Ends the compiler if there has been a refusal.
void refusals_conclude(Refusals *refusals);
