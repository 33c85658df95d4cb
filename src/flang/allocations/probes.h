// Builds the questions that mapped_allocations.c asks about an object, of
// device/library/fortran/objects/watch.c.
#pragma once

#include "flang/fir.h"

// The sum of the addresses of what is allocated, as an i64. This one looks only at the descriptors
// that lie in the object itself, and at none if it is an array. The object may be absent.
MlirValue probe_own_allocations(MlirValue object);
// Whether those are all that an object of the type can have.
bool probe_sees_all(const char *type);
// The same sum at any depth.
MlirValue probe_all_allocations(MlirValue object);
// Whether an hlfir.assign to `object` will deallocate something, as an i1. False if it cannot tell.
MlirValue probe_release_by(MlirOperation assignment, MlirValue object);
