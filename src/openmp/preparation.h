// Making a target ready for its next construct or routine. Thread-safe.
#pragma once

#include "openmp/target.h"

// Opens the device if need be, and brings its images up to date. Fails with ERROR_UNAVAILABLE only
// if the device has never been usable.
MUST_USE Error *target_prepare(Target *target);
