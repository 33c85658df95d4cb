// Final subroutines, in the standard's order: the type's own, its components', and its parent's.
#include "device/library/fortran/objects/lifetime.h"

typedef void Final(const void *object);

static void call_with(const SpecialProcedure *final, const Descriptor *object, Source source) {
  ((Final *)code_of(final, source))(final->takes_descriptors ? (const void *)object : object->base);
}

static void call_for_each(const SpecialProcedure *final, const Descriptor *object,
                          const DerivedType *type, Source source) {
  ScalarDescriptor room;
  establish_derived(&room.descriptor, type, 0, ATTRIBUTE_POINTER);
  for (size_t i = 0; i < element_count(object); i++) {
    room.descriptor.base = element_at(object, i);
    call_with(final, &room.descriptor, source);
  }
}

// Its descriptors stay out of the frames of the recursion.
static OUT_OF_LINE void call_for_whole(const SpecialProcedure *final, const Descriptor *object,
                                       const DerivedType *type, Source source) {
  AnyDescriptor part, packed;
  copy_descriptor(&part.descriptor, object);
  part.descriptor.element_size = type->size;
  addendum_of(&part.descriptor)->type = type;
  bool takes_gaps = final->takes_descriptors && !final->needs_contiguous;
  if (takes_gaps || is_contiguous_up_to(&part.descriptor, object->rank)) {
    call_with(final, &part.descriptor, source);
    return;
  }
  allocate_copy(&packed.descriptor, &part.descriptor);
  call_with(final, &packed.descriptor, source);
  copy_elements(&part.descriptor, &packed.descriptor);
  free_elements(&packed.descriptor);
}

// `type` is the object's, or one that it extends.
static void call_final(const Descriptor *object, const DerivedType *type, Source source) {
  const SpecialProcedure *final = find_special(type, SCALAR_FINAL + object->rank);
  if (!final) final = find_special(type, ASSUMED_RANK_FINAL);
  if (final)
    call_for_whole(final, object, type, source);
  else if ((final = find_special(type, ELEMENTAL_FINAL)))
    call_for_each(final, object, type, source);
}

static OUT_OF_LINE void finalize_data(const char *element, const Component *component,
                                      Source source) {
  AnyDescriptor room;
  describe_component(&room.descriptor, element, component);
  finalize(&room.descriptor, source);
}

static void finalize_components(const char *element, const DerivedType *type, Source source) {
  EACH_OF (component, type->components) {
    const DerivedType *inner = component->derived.items;
    bool is_parent = type->has_parent && component == type->components.items;
    if (component->genre == GENRE_ALLOCATABLE && descriptor_in(element, component)->base)
      finalize(descriptor_in(element, component), source);
    else if (component->genre == GENRE_DATA && inner && !inner->needs_no_finalization && !is_parent)
      finalize_data(element, component, source);
  }
}

void finalize(const Descriptor *object, Source source) {
  for (const DerivedType *type = type_of(object); type && !type->needs_no_finalization;
       type = parent_of(type)) {
    call_final(object, type, source);
    for (size_t i = 0; i < element_count(object); i++)
      finalize_components(element_at(object, i), type, source);
  }
}
