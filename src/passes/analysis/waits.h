// Where a thread may learn of what others have done, before the device runtime is inlined.
#pragma once

#include "passes/ir.h"

// A barrier, a lock, a flush, or an atomic operation that orders memory. Without one, no access to
// another thread's data is free of races.
bool waits_for_others(LLVMValueRef instruction);
