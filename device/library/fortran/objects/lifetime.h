// The beginning and the end of objects of derived type. Each function does nothing to an object of
// intrinsic type.
#pragma once

#include "device/library/fortran/objects/types.h"

// Gives new memory its default values.
void initialize(const Descriptor *object) SHARED_AS(initialize);
// Gives the copy of an object's bytes allocatable components of its own.
void clone_components(const Descriptor *copy) SHARED_AS(clone_components);
// Calls the final subroutines of an object and of its components.
void finalize(const Descriptor *object, Source source) SHARED_AS(finalize);
// Deallocates its allocatable components, and calls nothing.
void release_components(const Descriptor *object) SHARED_AS(release_components);

// Whether the type may have allocatable components, at any depth, or a final subroutine.
static inline bool may_own_memory(const DerivedType *type) {
  return type && !type->needs_no_destruction;
}
