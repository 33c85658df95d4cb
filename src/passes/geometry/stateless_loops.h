// The mark on the call that starts a shared loop, if nothing but its reductions goes from one of a
// thread's iterations to the next.
#pragma once

#include "passes/ir.h"

bool is_stateless_loop(LLVMValueRef start);
