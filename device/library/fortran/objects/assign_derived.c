// Assignment of derived types, and of what may have one.
#include "device/library/fortran/objects/assign.h"
#include "device/library/fortran/objects/lifetime.h"

typedef struct {
  bool is_statement;
  Source source;
} Assignment;

static void assign_elements(const Descriptor *to, const Descriptor *from, const DerivedType *type,
                            const Assignment *assignment);

static bool is_plain(const DerivedType *type) {
  return !type || (type->needs_no_destruction && type->has_no_defined_assignment);
}

// NULL if a component of that rank is assigned intrinsically.
static const SpecialProcedure *defined_assignment(const DerivedType *type, int rank,
                                                  const Assignment *assignment) {
  if (!type || !assignment->is_statement) return NULL;
  const SpecialProcedure *special = rank ? NULL : find_special(type, SCALAR_ASSIGNMENT);
  if (!special) special = find_special(type, ELEMENTAL_ASSIGNMENT);
  return special && special->is_type_bound ? special : NULL;
}

static OUT_OF_LINE void call_defined(const SpecialProcedure *special, char *to, char *from,
                                     const DerivedType *type, Source source) {
  ScalarDescriptor rooms[2];
  void *arguments[] = {to, from};
  for (int i = 0; i < 2; i++) {
    establish_derived(&rooms[i].descriptor, type, 0, ATTRIBUTE_POINTER);
    rooms[i].descriptor.base = arguments[i];
    if (special->takes_descriptors >> i & 1) arguments[i] = &rooms[i];
  }
  ((void (*)(void *, void *))code_of(special, source))(arguments[0], arguments[1]);
}

static bool can_be_kept(const Descriptor *to, const Descriptor *from) {
  return from->base && have_one_shape(to, from) && to->element_size == from->element_size &&
         to->type == from->type && type_of(to) == type_of(from);
}

static void assign_allocatable(Descriptor *to, const Descriptor *from, const Component *component,
                               const Assignment *assignment) {
  const DerivedType *type = from->base ? type_of(from) : NULL;
  const SpecialProcedure *special = defined_assignment(type, component->rank, assignment);
  if (to->base && !can_be_kept(to, from)) {
    release_components(to);
    free_elements(to);
    establish_component(to, component);
  }
  if (!from->base) return;
  if (!to->base) {
    copy_descriptor(to, from);
    allocate_elements(to);
    initialize(to);
  } else if (special) {
    release_components(to);
    initialize(to);
  }
  take_bounds(to, from);
  if (!special) assign_elements(to, from, type, assignment);
  for (size_t i = 0; special && i < element_count(to); i++)
    call_defined(special, element_at(to, i), element_at(from, i), type, assignment->source);
}

static void assign_element(char *to, char *from, const DerivedType *type,
                           const Assignment *assignment);

static void assign_data(char *to, char *from, const Component *component,
                        const Assignment *assignment) {
  const DerivedType *type = component->derived.items;
  const SpecialProcedure *special = defined_assignment(type, component->rank, assignment);
  size_t size = component_element_size(component), whole = size * component_count(component);
  if (!special && is_plain(type)) {
    copy_bytes(to, from, whole);
    return;
  }
  for (size_t at = 0; at < whole; at += size) {
    if (special)
      call_defined(special, to + at, from + at, type, assignment->source);
    else
      assign_element(to + at, from + at, type, assignment);
  }
}

static void assign_element(char *to, char *from, const DerivedType *type,
                           const Assignment *assignment) {
  EACH_OF (component, type->components) {
    Descriptor *left = descriptor_in(to, component), *right = descriptor_in(from, component);
    if (component->genre == GENRE_DATA)
      assign_data(to + component->offset, from + component->offset, component, assignment);
    else if (component->genre == GENRE_ALLOCATABLE)
      assign_allocatable(left, right, component, assignment);
    else // a pointer's own descriptor may be undefined, so it cannot tell its size
      copy_bytes(left, right,
                 sizeof *left + component->rank * sizeof(Dimension) +
                     (component->category == CATEGORY_DERIVED ? sizeof(Addendum) : 0));
  }
  EACH_OF (pointer, type->procedure_components)
    *(void **)(to + pointer->offset) = *(void **)(from + pointer->offset);
}

static void assign_elements(const Descriptor *to, const Descriptor *from, const DerivedType *type,
                            const Assignment *assignment) {
  if (is_plain(type)) {
    copy_values(to, from);
    return;
  }
  for (size_t i = 0; i < element_count(to); i++)
    assign_element(element_at(to, i), element_at(from, i), type, assignment);
}

static bool owns(const Descriptor *object, const void *address);

static bool element_owns(const char *element, const DerivedType *type, const void *address) {
  EACH_OF (component, type->components) {
    const DerivedType *inner = component->derived.items;
    if (component->genre == GENRE_ALLOCATABLE && owns(descriptor_in(element, component), address))
      return true;
    if (component->genre != GENRE_DATA || !may_own_memory(inner)) continue;
    for (size_t i = 0; i < component_count(component); i++)
      if (element_owns(element + component->offset + i * inner->size, inner, address)) return true;
  }
  return false;
}

// Whether `address` lies in the object or, at any depth, in one of its allocatable components.
static bool owns(const Descriptor *object, const void *address) {
  Descriptor byte = scalar_at(address, TYPE_INTEGER1, 1);
  if (overlap(object, &byte)) return true;
  const DerivedType *type = object->base ? type_of(object) : NULL;
  for (size_t i = 0; may_own_memory(type) && i < element_count(object); i++)
    if (element_owns(element_at(object, i), type, address)) return true;
  return false;
}

static void assign_apart(Descriptor *to, const Descriptor *from, unsigned how, Source source) {
  bool changes_type =
      how & TAKES_TYPE && to->attribute == ATTRIBUTE_ALLOCATABLE && type_of(to) != type_of(from);
  bool allocates = needs_allocation(to, from, how, source) || changes_type;
  if (to->base && how & IS_STATEMENT) finalize(to, source);
  if (allocates) {
    if (to->base) release_components(to);
    reallocate_for(to, from, how);
    initialize(to);
  }
  assign_elements(to, from, type_of(to), &(Assignment){how & IS_STATEMENT, source});
}

static OUT_OF_LINE void assign_through_clone(Descriptor *to, const Descriptor *from, unsigned how,
                                             Source source) {
  AnyDescriptor clone;
  allocate_copy(&clone.descriptor, from);
  clone_components(&clone.descriptor);
  assign_apart(to, &clone.descriptor, how, source);
  release_components(&clone.descriptor);
  free_elements(&clone.descriptor);
}

// One side may be a part of the other, as in `list = list%next`.
void assign(Descriptor *to, const Descriptor *from, unsigned how, Source source) {
  if (overlap(to, from) || owns(to, from->base) || owns(from, to->base) || owns(from, to))
    assign_through_clone(to, from, how, source);
  else
    assign_apart(to, from, how, source);
}

// The optimizer may know the type, and then leaves only one branch.
FOLDED void ENTRY(Assign)(Descriptor *to, const Descriptor *from, SOURCE_PARAMETERS) {
  if (is_plain(type_of(to)))
    assign_intrinsic(to, from, MAY_REALLOCATE, SOURCE);
  else
    assign(to, from, MAY_REALLOCATE | IS_STATEMENT, SOURCE);
}

void ENTRY(AssignPolymorphic)(Descriptor *to, const Descriptor *from, SOURCE_PARAMETERS) {
  assign(to, from, MAY_REALLOCATE | TAKES_TYPE | IS_STATEMENT, SOURCE);
}

// Memory that the compiler has given the temporary holds anything.
void ENTRY(AssignTemporary)(Descriptor *to, const Descriptor *from, SOURCE_PARAMETERS) {
  if (to->base) initialize(to);
  assign_apart(to, from, MAY_REALLOCATE | TAKES_TYPE, SOURCE);
}
