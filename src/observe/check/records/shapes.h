// The bounds of the Fortran arrays in clauses, which a program built with --check tells before each
// construct. Thread-safe; the lock is a leaf.
#pragma once

#include "base/text.h"
#include "wire/fortran_section.h"

// `name` is the item's expression. A later shape for the same two takes the place of the earlier.
void shapes_note(uintptr_t base, const char *name, const FortranShape *shape);
bool shapes_find(uintptr_t base, const char *name, FortranShape *shape);

// "(3,-1)", for the element at `offset` from the base. `offset` becomes that within the element.
Text shape_subscripts(const FortranShape *shape, ptrdiff_t *offset);
