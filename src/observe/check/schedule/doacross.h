// A checked kernel's loop nests whose iterations wait for earlier ones.
#pragma once

#include "openmp/cpu/team.h"

extern const CpuImport doacross_imports[];
