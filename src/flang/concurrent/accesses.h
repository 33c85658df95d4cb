// How the iterations of a loop use a variable from outside it.
#pragma once

#include "flang/fir.h"

// The values in an omp.loop_nest that may depend on its indices.
Operands accesses_varying_values(MlirOperation loop);

// Of the parts that every iteration would reach alike. Those that `varying` values choose are left
// out.
typedef struct {
  bool reads, writes;
  bool is_passed; // to a procedure, which may do either
} Accesses;

Accesses accesses_of(MlirOperation declaration, MlirOperation loop, const Operands *varying);
