// flang drops the REDUCE of a DO CONCURRENT that it lowers to branches. So `ferry fc` starts the
// body of each loop that has one with a *carrier*: an empty loop with the same clauses.
#pragma once

#include "flang/fir.h"

// Gives a fir.do_concurrent.loop the reductions of its carrier, if `body` has that.
void carriers_give_reductions(MlirOperation loop, MlirOperation body);
void carriers_remove(MlirOperation module);
