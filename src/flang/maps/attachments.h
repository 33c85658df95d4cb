// Gives the repairs one form of a variable with a descriptor. flang 23 adds a third item, which
// attaches the data to the descriptor, and has two types in the data's item.
//
//   %data = omp.map.info var_ptr(%a, !fir.box<...>) var_ptr_ptr(%base, f32) bounds(%b)
//   %link = omp.map.info var_ptr(%a, !fir.box<...>) var_ptr_ptr(%base, f32) bounds(%b) attach
// is for the repairs
//   %data = omp.map.info var_ptr(%a, f32) var_ptr_ptr(%base) bounds(%b)
//
// Afterwards each attachment is made anew, from what has become of its data's item.
#pragma once

#include "flang/fir.h"

void attachments_fold(MlirOperation module);
void attachments_unfold(MlirOperation module);
