// Local variables that other threads may reach, which a GPU thread's own stack does not allow.
#pragma once

#include "device/context.h"

// Aligned to 16 bytes, and released in the reverse order.
void *sharing_push(size_t size);
void sharing_pop(void *memory, size_t size);
