// What a function of flang's runtime library is called in a Fortran program.
#pragma once

#include "base/error.h"

// Why device code cannot call `symbol`, which starts with _Fortran. NULL for a part of a statement
// that is refused as a whole.
Error *fortran_refusal(const char *symbol);
