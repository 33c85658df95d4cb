// The device's view of what the host provides: see wire/services.h.
#pragma once

#include "device/primitives.h"
#include "wire/services.h"

extern Services DECLARED_CONSTANT __ferry_services;

// OpenMPOpt may have all threads of a team run its serial code, and leave only the stores to one of
// them. That breaks code in which threads compete, and it does not try with code that has this.
static inline INLINE void keep_serial_code_serial(void) { __asm__ volatile("" ::: "memory"); }
