// Storage in the program's own words. These may not run under the records' lock.
#pragma once

#include "observe/check/findings/element.h"
#include "observe/check/findings/report.h"

bool phrase_is_fortran(const Origin *origin);
// "a[0:n]", as a clause would name it.
Text phrase_item(const Origin *origin);
// "'a[0:n]'", or "the block from omp_target_alloc".
Text phrase_name(const Origin *origin);
// "map(to: a[0:n])", with `flags` in place of the origin's.
Text phrase_clause(const Origin *origin, uint32_t flags);
// The byte that lies `offset` from the start of the storage.
Element phrase_find_element(const Storage *storage, ptrdiff_t offset);
// "a[7]", or "byte 28 of 'a[0:n]'".
Text phrase_element(const Storage *storage, ptrdiff_t offset);
// Adds "mapped by map(to: a) at ...".
void phrase_add_origin(Draft *draft, const Origin *origin);
