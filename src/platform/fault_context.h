// What the system tells a handler of SIGSEGV beyond the address. Async-signal-safe.
#pragma once

#include "base/util.h"

// "read" or "wrote to", or "touched" where the system does not say. `context` is the handler's.
const char *fault_context_verb(const void *context);
// Whether the process has anything mapped at `address`.
bool fault_context_is_mapped(uintptr_t address);
