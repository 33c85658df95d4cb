// Which executables and libraries were built with -fopenmp-offload-mandatory: see mandatory.h.
#pragma once

#include <stdbool.h>

// `key` is a kernel's. Thread-safe.
bool host_versions_are_missing(const void *key);
