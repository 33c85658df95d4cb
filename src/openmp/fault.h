// The reasons that device code leaves in the host's memory before it traps: see wire/fault.h.
#pragma once

#include "openmp/target.h"

// The device's address of the target's record, which all its images share. Needs the load lock.
MUST_USE Error *fault_provide_record(Target *target, uint64_t *address);

// If `error` is the driver's report of a trap whose reason is known, returns that in its place.
MUST_USE Error *fault_explain(const Target *target, Error *error);
