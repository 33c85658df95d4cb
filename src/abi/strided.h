// Strided sections of target update. What the compiler leaves out is taken from the item's name
// where that tells, and is otherwise reported.
#pragma once

#include "map/item.h"

// `described` has the address of the compiler's descriptor as its `begin`. `first` is the address
// of the section's first element, or 0 to work that out from the base.
MUST_USE Error *strided_decode(const MapItem *described, uintptr_t first, MapItems *items);

// Up to clang 19, a section with a single stride comes as if it had none. This puts it back.
MUST_USE Error *strided_restore(MapItem *item);
