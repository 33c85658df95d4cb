// The procedures of this file that some code calls, and the variables that they use by name.
#pragma once

#include "flang/fir.h"

// In the name of a procedure's copy that takes such variables as arguments, this and the count of
// its own arguments follow its own name.
#define CALLEE_MARK ".ferry"

// The one of `functions` that a fir.call calls; null if there is none.
MlirOperation callee_of(MlirOperation call, const Operations *functions);
// Adds those that the code in `reached` calls, directly or not.
void callees_add(Operations *reached, const Operations *functions);

// The hlfir.declare of each variable that `function` and its callees take from a module, a COMMON
// block or a host, and that is neither a constant nor `declare target`.
Operations callees_outer_variables(MlirOperation function, const Operations *functions);
// The fir.global that holds a declared variable; null if there is none.
MlirOperation variable_global(MlirOperation declaration);
// Whether declarations, which may be in different procedures, are of one variable.
bool variables_are_same(MlirOperation first, MlirOperation second);
// The program's name for it.
const char *variable_name(MlirOperation declaration);
