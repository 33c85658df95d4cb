// Translates a kernel's arithmetic on its arguments into steps for the host: see wire/variants.h.
#pragma once

#include "passes/variants/variant.h"

enum { NO_STEP = -1 };

// These return the number of the step that has the result, or NO_STEP if the host cannot compute
// it, or if there would be too many steps.
int steps_add(Steps *steps, TermStep step);
int steps_add_value(Steps *steps, LLVMValueRef value);

// Whether the host can compute `value`.
bool is_known_at_launch(LLVMValueRef value);
// The same, and it takes an argument to do so.
bool is_made_of_arguments(LLVMValueRef value);
