// The variables of a DO CONCURRENT of which each thread gets a copy.
#pragma once

#include "flang/fir.h"

// Whether a variable is small enough for that. `address` is its address's type.
bool concurrent_can_copy(const char *address);
// For the kernel that flang has yet to make of `loop`. `variable` is an hlfir.declare.
void concurrent_plan_copy(MlirOperation loop, MlirOperation variable);
// Has the threads share a scalar that would go by value, so that a pointer leads to the same one.
void concurrent_plan_sharing(MlirOperation loop, MlirOperation variable);
