// Writes the branch counts of an instrumented image as a raw profile, when its library goes.
#pragma once

#include "base/error.h"

// `warn` owns the error that it is given.
void pgo_start(void (*warn)(Error *error));
