// How the iterations of a loop use a variable from outside it.
#pragma once

#include "flang/fir.h"

// The values in an omp.loop_nest that may depend on its indices.
Operands accesses_varying_values(MlirOperation loop);

typedef struct {
  bool reads, writes;
  bool is_passed; // to a subroutine, which may do either
} Accesses;

// Of the parts that every iteration would reach alike. Those that `varying` values choose are left
// out.
Accesses accesses_of(MlirOperation declaration, MlirOperation loop, const Operands *varying);
// Of the parts that two iterations may have in common. Those that have each of the loop's indices
// as a subscript are left out.
Accesses accesses_that_may_meet(MlirOperation declaration, MlirOperation loop);
