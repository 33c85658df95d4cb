// When libomp's threads steal chunks of a dynamic loop, it can lose track of which was the last.
#pragma once

#include "passes/ir.h"

// Whether a dynamic loop of `function` reads that, as for lastprivate or linear. The calls of one
// loop are in one function, so a function's loops are judged together.
bool asks_for_last(LLVMValueRef function);
