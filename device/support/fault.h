// Ending a kernel with a reason, which the host reports beside the kernel's name. Nothing here
// needs the thread's context, so bare kernels and constructors can use it.
#pragma once

#include "device/primitives.h"

_Noreturn void fail(const char *cause, const char *remedy);

// malloc for what the runtime cannot do without. It fails if the heap is full.
void *heap_require(size_t size);
