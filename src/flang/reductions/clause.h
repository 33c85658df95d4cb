// The `reduction` clauses of a construct, as FIR has them.
#pragma once

#include "flang/fir.h"

typedef struct {
  MlirOperation construct;
  size_t place; // among its variables
} Reduction;

// Where its directive starts, as sharing_reduced_range takes that.
unsigned reduction_line(MlirOperation construct);
// The originals. There are none unless the operation is a construct with such a clause.
Operands reduction_variables(MlirOperation construct);
void reduction_set_variable(Reduction reduction, MlirValue variable);
// The private copy in `holder`, which is the construct or one of its sections.
MlirValue reduction_copy_in(Reduction reduction, MlirOperation holder);
// Its omp.declare_reduction.
MlirOperation reduction_recipe(Reduction reduction);
void reduction_set_recipe(Reduction reduction, const char *name);
