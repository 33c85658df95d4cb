// Pointer assignment and ASSOCIATED, where the compiled code does not do them itself.
#include "device/library/fortran/objects/types.h"
#include "device/library/fortran/values.h"

static void associate(Descriptor *pointer, const Descriptor *target) {
  pointer->base = target->base;
  take_type(pointer, target);
  for (int d = 0; d < pointer->rank; d++) pointer->dimensions[d] = target->dimensions[d];
}

void ENTRY(PointerAssociate)(Descriptor *pointer, const Descriptor *target) {
  associate(pointer, target);
}

void ENTRY(PointerAssociateScalar)(Descriptor *pointer, void *target) { pointer->base = target; }

void ENTRY(PointerAssociateLowerBounds)(Descriptor *pointer, const Descriptor *target,
                                        const Descriptor *lower_bounds) {
  associate(pointer, target);
  for (int d = 0; d < pointer->rank; d++)
    if (extent_of(pointer, d))
      pointer->dimensions[d].lower_bound = integer_at(lower_bounds, (size_t)d);
}

// `bounds` has a lower and an upper one for each dimension.
void ENTRY(PointerAssociateRemappingMonomorphic)(Descriptor *pointer, const Descriptor *target,
                                                 const Descriptor *bounds, SOURCE_PARAMETERS) {
  int64_t stride = target->rank ? target->dimensions->stride : (int64_t)target->element_size;
  pointer->base = target->base;
  if (!has_addendum(pointer)) pointer->element_size = target->element_size;
  for (size_t d = 0; d < pointer->rank; d++) {
    int64_t lower = integer_at(bounds, 2 * d), extent = integer_at(bounds, 2 * d + 1) - lower + 1;
    pointer->dimensions[d] =
        extent > 0 ? (Dimension){lower, extent, stride} : (Dimension){1, 0, stride};
    stride *= pointer->dimensions[d].extent;
  }
  bool is_assumed_size = target->rank && target->dimensions[target->rank - 1].extent < 0;
  if (!is_assumed_size && element_count(pointer) > element_count(target))
    fail_at(SOURCE, "it gives a pointer more elements than its target has", NULL);
}

void ENTRY(PointerAssociateRemapping)(Descriptor *pointer, const Descriptor *target,
                                      const Descriptor *bounds, SOURCE_PARAMETERS) {
  take_type(pointer, target);
  ENTRY(PointerAssociateRemappingMonomorphic)(pointer, target, bounds, file, line);
}

bool ENTRY(PointerIsAssociatedWith)(const Descriptor *pointer, const Descriptor *target) {
  if (!pointer->base || !target) return pointer->base;
  if (pointer->base != target->base || pointer->element_size != target->element_size ||
      !have_one_shape(pointer, target) || !element_count(target))
    return false;
  for (int d = 0; d < pointer->rank; d++)
    if (pointer->dimensions[d].extent > 1 &&
        pointer->dimensions[d].stride != target->dimensions[d].stride)
      return false;
  return true;
}

enum { KEEP_LOWER_BOUNDS, LOWER_BOUNDS_ONE };

// Makes the descriptor of an assumed-rank argument.
void ENTRY(CopyAndUpdateDescriptor)(Descriptor *to, const Descriptor *from, const DerivedType *type,
                                    uint8_t attribute, int lower_bounds) {
  copy_descriptor(to, from);
  to->attribute = attribute;
  if (type) {
    to->type = TYPE_DERIVED;
    to->element_size = type->size;
    to->extra |= HAS_ADDENDUM;
    *addendum_of(to) = (Addendum){type};
  }
  for (int d = 0; lower_bounds != KEEP_LOWER_BOUNDS && d < to->rank; d++)
    to->dimensions[d].lower_bound = lower_bounds == LOWER_BOUNDS_ONE;
}
