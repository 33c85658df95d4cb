// The reasons that device code leaves in the host's memory before it traps: see wire/fault.h.
// Thread-safe.
#pragma once

#include "runtime/device.h"

// The address of the open device's record, which all its programs share.
MUST_USE Error *fault_provide_record(Device *device, uint64_t *address);
// If `error` is the driver's report of a trap whose reason is known, returns that in its place.
MUST_USE Error *fault_explain(const Device *device, Error *error);
