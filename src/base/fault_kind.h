// How a kernel has ended its device's work, as a mark on an error of ERROR_DEVICE. Copies of the
// error have it too.
#pragma once

#include "base/util.h"

typedef struct Error Error;

typedef enum {
  FAULT_NONE,  // the device may still be usable
  FAULT_OTHER, // such as a trap
  FAULT_ADDRESS,
  FAULT_ADDRESS_SPACE,
  FAULT_ALIGNMENT,
  FAULT_ASSERTION,
  FAULT_INSTRUCTION,
  FAULT_JUMP,
  FAULT_STACK,
  FAULT_TIMEOUT,
} FaultKind;

// Takes `error` over and returns it, and passes NULL through. The first mark stays.
MUST_USE Error *error_mark_fault(Error *error, FaultKind fault);
FaultKind error_fault(const Error *error);
