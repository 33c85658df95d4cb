// The barriers that make an SPMD kernel's serial code act as if one thread ran it.
#pragma once

#include "passes/lower/slice.h"

// Puts one wherever a thread could otherwise touch memory that another has not finished with, and
// adds it to the slice. Each edge into the main thread's blocks must start in a block of its own.
void barriers_add(LLVMValueRef kernel, Slice *slice);
