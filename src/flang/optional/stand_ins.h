// What a construct gets in the place of an absent argument: an empty descriptor, an empty text, or
// storage of its size. Each function takes the argument's hlfir.declare.
#pragma once

#include "flang/fir.h"

bool stand_in_is_possible(MlirOperation declaration);
// Builds the declaration of a variable that is the argument if `is_present`, and else a stand-in.
MlirOperation stand_in_declare(MlirOperation declaration, MlirValue is_present);
bool declaration_has_explicit_shape(MlirOperation declaration);
void declaration_drop_optional(MlirOperation declaration);
