// The sections of a target update that have gaps, decoded into items for sets of rows.
#pragma once

#include "openmp/map/item.h"

// For an item that Ferry's pass has described: its `begin` is from __ferry_strided_section or
// __ferry_stepped_section, and stays the caller's.
MUST_USE Error *strided_decode_section(const MapItem *described, MapItems *items);

// The rest is for code that was compiled without the pass, where only the item's name tells what
// the compiler has dropped. The item's `begin` points at its dimensions. `first` is the address of
// its first element, or 0.
MUST_USE Error *strided_decode(const MapItem *described, const void *caller, uintptr_t first,
                               MapItems *items);
// Gives an item that came as contiguous the step that its name has, if any.
MUST_USE Error *strided_restore(MapItem *item);
