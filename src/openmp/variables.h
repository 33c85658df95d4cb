// A prepared target's declare-target variables, beside the host's. Thread-safe.
#pragma once

#include "openmp/target.h"

// Whether it has any that the program can change.
MUST_USE Error *variables_exist(Target *target, bool *exist);
// Names one whose bytes differ between the host and the device. The text is empty if none does.
MUST_USE Error *variables_find_difference(Target *target, Text *name);
