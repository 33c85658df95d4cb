// The assembler in NVIDIA's driver, so that compiling at run time needs no toolkit.
#pragma once

#include "base/file.h"

// A context is current, and its GPU is the one assembled for.
MUST_USE Error *cuda_assemble(const char *ptx, Buffer *cubin);
