// Intrinsic assignment. Memory that already has the right shape and type is kept, since it may be
// the device's copy of a mapped variable.
#pragma once

#include "device/library/fortran/descriptor.h"

enum {
  MAY_REALLOCATE = 1 << 0,
  KEEPS_LENGTH = 1 << 1, // the variable's is not deferred
  TAKES_TYPE = 1 << 2,   // the variable is polymorphic
  IS_STATEMENT = 1 << 3, // final subroutines and the components' defined assignments are called
};

// `from` is read as it was before anything is written.
void assign_intrinsic(Descriptor *to, const Descriptor *from, unsigned how, Source source)
    SHARED_AS(assign_intrinsic);
// The same for any type.
void assign(Descriptor *to, const Descriptor *from, unsigned how, Source source) SHARED_AS(assign);

// The steps of those two.
bool overlap(const Descriptor *a, const Descriptor *b) SHARED_AS(overlap);
// Ends the kernel if `to` does not fit and cannot be allocated anew.
bool needs_allocation(const Descriptor *to, const Descriptor *from, unsigned how, Source source)
    SHARED_AS(needs_allocation);
// Frees the memory that `to` may have.
void reallocate_for(Descriptor *to, const Descriptor *from, unsigned how) SHARED_AS(reallocate_for);
// Of intrinsic type. Strings may differ in length.
void copy_values(const Descriptor *to, const Descriptor *from) SHARED_AS(copy_values);
