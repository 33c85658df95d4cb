// The descriptor that clang passes for an array section with gaps, in a target update.
#pragma once

#include "map/item.h"

// `described` has the array as its base, the descriptor as its begin, and the compiler's size.
// Appends an item for each set of rows.
MUST_USE Error *strided_decode(const MapItem *described, MapItems *items);
