// The arrays that Fortran's library works on, by their descriptors. Thread-safe; these take the
// records' lock.
#pragma once

#include "wire/check_hooks.h"

// Only the elements for which `mask` holds, unless that is NULL.
void fortran_arrays_touch(const FortranDescriptor *array, const FortranDescriptor *mask,
                          LibraryUse use, const void *caller);

// An actual argument is copied in and out whatever the procedure does with it. So the first hands
// the bad elements' states to the copy, and the second writes only what the procedure has written.
void fortran_arrays_copy_in(const FortranDescriptor *array, const FortranDescriptor *copy);
void fortran_arrays_copy_out(const FortranDescriptor *array, const FortranDescriptor *copy,
                             const void *caller);
