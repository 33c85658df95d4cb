// Carries watches into a procedure of another file. Its *twin* takes, after the procedure's own
// arguments, a watch or null for each. The procedure's file defines one only if that may change
// what is allocated of an argument. A caller defines a weak one, which calls the procedure, so
// nothing is left of the others once the link has inlined them.
#pragma once

#include "flang/fir.h"

// Whether a function of this file can have a twin.
bool twin_is_possible(MlirOperation function);
// Adds it, as a copy that does not use its watches yet.
MlirOperation twin_define(MlirOperation function);

// Whether a call of what this file does not define can go to a twin.
bool twin_can_serve(MlirOperation call);
bool twin_is_called_by(MlirOperation call);
// Sends the call there, with a watch for the argument at `place`.
void twin_pass(MlirOperation call, int place, MlirValue watch);
