// Which executables and libraries were built with -fopenmp-offload-mandatory: see mandatory.h.
#pragma once

#include "base/error.h"

// `key` is a kernel's. Thread-safe.
bool host_versions_are_missing(const void *key);

// For constructors, which the dynamic linker runs one at a time.
MUST_USE Error *host_versions_note_missing(const void *anywhere_in_binary);
