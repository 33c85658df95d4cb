// Global constructors and destructors of GPU images. A GPU has no loader to run them, so the
// compiler adds a kernel for each of the two lists. Both calls do nothing if it did not.
#pragma once

#include "runtime/program/program.h"

MUST_USE Error *constructors_run(const Program *program);
MUST_USE Error *destructors_run(const Program *program);
