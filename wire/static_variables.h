// The variables of CUDA and HIP that a kernel may write, and that the compiler lists in no entry.
#pragma once

// It is somewhere in the name of each.
#define STATIC_VARIABLE_MARK "__ferry_static"
