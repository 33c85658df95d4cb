// The reasons that device code leaves in the host's memory before it traps: see wire/fault.h.
// Thread-safe.
#pragma once

#include "runtime/program/kernel.h"

// The address of the open device's record, which all its programs share.
MUST_USE Error *fault_provide_record(Device *device, uint64_t *address);
// If `error` is the driver's report of a trap whose reason is known, returns that in its place.
MUST_USE Error *fault_explain(const Device *device, Error *error);

// Whether the device's driver tells which kernel has faulted.
bool fault_names_kernel(const Device *device);
// Where it does: the fault, without the kernel's name, if it was in `kernel`.
MUST_USE Error *fault_in(const Kernel *kernel);

// Where it does not, kernels leave start marks: see wire/queueing.h. This is a place for one, for
// the caller to keep, or NULL if none can be had.
volatile uint32_t *fault_claim_mark(Device *device);
