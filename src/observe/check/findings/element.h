// Names a byte of a variable as its program would, from the types in the debug information.
// Thread-safe, and slow. It may not run under the records' lock.
#pragma once

#include "base/text.h"

typedef struct {
  Text name;         // "grid.cells[3].mass"; empty if the types are unknown
  bool is_bit_field; // or shares its byte with one
} Element;

// `variable` is encoded. `offset` counts from `address`, the base of its clause, and `code` lies in
// the function that has the clause, or else anywhere in its executable or library.
Element element_at(const char *variable, const void *code, uintptr_t address, ptrdiff_t offset);
