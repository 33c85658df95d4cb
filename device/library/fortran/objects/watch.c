// Ends a kernel that changes what is allocated of a mapped variable.
// src/flang/allocations/mapped_allocations.c writes the calls. A procedure's watch is NULL if its
// argument is not mapped.
#include "device/library/fortran/objects/lifetime.h"

FOLDED void __ferry_fortran_watch_start(FortranWatch *watch, const char *variable) {
  *watch = (FortranWatch){.variable = variable};
}

FOLDED void __ferry_fortran_watch_give_up(FortranWatch *watch) {
  if (watch) watch->has_given_up = true;
}

// `released` is 0 if the statement deallocates nothing.
FOLDED void __ferry_fortran_watch_release(const FortranWatch *watch, uint64_t released,
                                          SOURCE_PARAMETERS) {
  if (released && watch && !watch->has_given_up &&
      !__atomic_load_n(&watch->balance, __ATOMIC_RELAXED))
    __ferry_fail("it deallocates, moves or reshapes a mapped variable or one of its components",
                 watch->variable, file, (uint32_t)line,
                 "do that on the host, while the variable is not mapped");
}

FOLDED void __ferry_fortran_watch_change(FortranWatch *watch, uint64_t before, uint64_t after,
                                         SOURCE_PARAMETERS) {
  if (before == after || !watch) return;
  __atomic_fetch_add(&watch->balance, after - before, __ATOMIC_RELAXED);
  if (!after && watch->file) return;
  watch->file = file;
  watch->line = line;
}

FOLDED void __ferry_fortran_watch_end(const FortranWatch *watch) {
  if (watch->balance && !watch->has_given_up)
    __ferry_fail("it does not undo a change in what is allocated of a mapped variable",
                 watch->variable, watch->file, (uint32_t)watch->line,
                 "the host cannot get that memory, so allocate it there first, or use a variable "
                 "of a BLOCK");
}

// `part` lies in `object`, which is NULL if it is an absent argument.
FOLDED uint64_t __ferry_fortran_watch_allocation(const void *object, const Descriptor *part) {
  return object ? (uintptr_t)part->base : 0;
}

FOLDED void *__ferry_fortran_watch_described(const Descriptor *object) {
  return object ? object->base : NULL;
}

uint64_t __ferry_fortran_watch_allocations_in(const Descriptor *object);

static uint64_t allocations_in_element(const char *element, const DerivedType *type) {
  uint64_t sum = 0;
  EACH_OF (component, type->components) {
    const DerivedType *inner = component->derived.items;
    const Descriptor *part = descriptor_in(element, component);
    if (component->genre == GENRE_ALLOCATABLE)
      sum += (uintptr_t)part->base + __ferry_fortran_watch_allocations_in(part);
    if (component->genre != GENRE_DATA || !may_own_memory(inner)) continue;
    for (size_t i = 0; i < component_count(component); i++)
      sum += allocations_in_element(element + component->offset + i * inner->size, inner);
  }
  return sum;
}

// The sum of the addresses of its allocatable components, at any depth.
uint64_t __ferry_fortran_watch_allocations_in(const Descriptor *object) {
  const DerivedType *type = object && object->base ? type_of(object) : NULL;
  uint64_t sum = 0;
  for (size_t i = 0; may_own_memory(type) && i < element_count(object); i++)
    sum += allocations_in_element(element_at(object, i), type);
  return sum;
}

static bool differ_in_size(const Descriptor *to, const Descriptor *from) {
  return to->element_size != from->element_size || (from->rank && !have_one_shape(to, from));
}

bool __ferry_fortran_watch_differ_in_size(const Descriptor *to, const Descriptor *from) {
  return differ_in_size(to, from);
}

bool __ferry_fortran_watch_assignment_releases(const Descriptor *to, const Descriptor *from);

static bool element_releases(const char *to, const char *from, const DerivedType *type) {
  EACH_OF (component, type->components) {
    const DerivedType *inner = component->derived.items;
    if (component->genre == GENRE_ALLOCATABLE &&
        __ferry_fortran_watch_assignment_releases(descriptor_in(to, component),
                                                  descriptor_in(from, component)))
      return true;
    if (component->genre != GENRE_DATA || !may_own_memory(inner) ||
        !inner->has_no_defined_assignment)
      continue;
    for (size_t i = 0; i < component_count(component); i++) {
      size_t offset = component->offset + i * inner->size;
      if (element_releases(to + offset, from + offset, inner)) return true;
    }
  }
  return false;
}

// Whether to assign would deallocate `to` or one of its components. `from` may be of an extension.
bool __ferry_fortran_watch_assignment_releases(const Descriptor *to, const Descriptor *from) {
  if (!to->base) return false;
  if (!from->base ||
      (to->attribute == ATTRIBUTE_ALLOCATABLE && from->rank && !have_one_shape(to, from)))
    return true;
  const DerivedType *type = type_of(to);
  if (!type) return differ_in_size(to, from);
  if (type != type_of(from)) return false;
  for (size_t i = 0; may_own_memory(type) && i < element_count(to); i++)
    if (element_releases(element_at(to, i), element_at(from, i), type)) return true;
  return false;
}
