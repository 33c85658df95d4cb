// Code that was ported from CUDA often starts its region with `row += offset`, on a pointer that
// was each thread's there and is the team's here. That is a data race, and has no meaning in
// OpenMP. A copy for each thread is what its author meant, and is right too for a team of one.
#pragma once

#include "passes/ir.h"

// Whether every thread of the only region of a kernel runs `write` on `variable`, one of the
// kernel's, before anything could order them.
bool always_races(LLVMValueRef write, LLVMValueRef variable);
