// What a construct gets in the place of an absent argument: an empty descriptor, an empty text, or
// a scalar of zeros. Each function takes the argument's hlfir.declare.
#pragma once

#include "flang/fir.h"

// Nothing reads an array of explicit shape before the kernel does: see absent_items.c.
bool stand_in_is_needed(MlirOperation declaration);
// Builds the declaration of a variable that is the argument if `is_present`, and else a stand-in.
MlirOperation stand_in_declare(MlirOperation declaration, MlirValue is_present);
void declaration_drop_optional(MlirOperation declaration);
