// The shared loops of a checked kernel. Every schedule is fixed in advance, so a run repeats.
#pragma once

#include "openmp/cpu/team.h"

extern const CpuImport worksharing_imports[];
