// The list items of OpenMP's constructs, as FIR has them. An item is an omp.map.info. That of a
// variable with a descriptor has the item of its data as a member.
#pragma once

#include "flang/fir.h"

// The groups of operands of omp.map.info, omp.map.bounds, and the constructs.
enum { ITEM_VARIABLE, ITEM_POINTER, ITEM_MEMBERS, ITEM_BOUNDS };
enum { BOUNDS_LOWER, BOUNDS_UPPER, BOUNDS_EXTENT };
enum { DATA_DEVICE, DATA_IF, DATA_MAPS, DATA_USE_ADDRESSES, DATA_USE_POINTERS };
enum { UPDATE_MAPS = 3 };
enum { TARGET_HAS_ADDRESSES = 4, TARGET_HOST_VALUES, TARGET_MAPS = 9 };

// Whether the item is the data that a descriptor points at.
bool item_is_described(MlirOperation item);
// The item of such data's descriptor, or else `item` itself.
MlirOperation item_descriptor(MlirOperation item);
