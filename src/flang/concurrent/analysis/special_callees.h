// The final subroutines and bound assignments that Fortran's library may call for some code. Each
// is given as the fir.address_of in its type's table.
#pragma once

#include "flang/fir.h"

typedef struct {
  Operations addresses;
  bool has_unknown; // an object is polymorphic, so its type may be in any file
} SpecialCallees;

SpecialCallees special_callees_of(MlirOperation code);
// Those of all the types that the file knows.
Operations special_callees_in_file(MlirOperation module);
