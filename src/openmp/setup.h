// What a freshly loaded program needs before any of its code runs: its variables in the mapping
// table, and answers to what device code asks about its surroundings.
#pragma once

#include "openmp/initial_values.h"
#include "openmp/target.h"

// What has to be taken back when the program goes. All zero is nothing.
typedef struct {
  VECTOR(uintptr_t) bound_variables; // host addresses, of `indirect` functions too
  uintptr_t indirect_calls;          // on the device
  InitialValues initial_values;      // of the variables of CUDA and HIP
} Setup;

MUST_USE Error *setup_program(Target *target, const Binary *binary, const Program *program,
                              Setup *setup);
// Reads nothing of the binary, whose library may be gone.
MUST_USE Error *setup_undo(Target *target, Setup *setup);
