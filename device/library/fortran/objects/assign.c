// Assignment of intrinsic types, and the copies that make an argument contiguous.
#include "device/library/fortran/objects/assign.h"

#include "device/library/fortran/strings.h"

typedef struct {
  uintptr_t begin, end;
} Hull;

static Hull hull_of(const Descriptor *array) {
  Hull hull = {(uintptr_t)array->base, (uintptr_t)array->base + array->element_size};
  for (int d = 0; d < array->rank; d++) {
    int64_t reach = (array->dimensions[d].extent - 1) * array->dimensions[d].stride;
    hull.begin += (uintptr_t)(reach < 0 ? reach : 0);
    hull.end += (uintptr_t)(reach < 0 ? 0 : reach);
  }
  return hull;
}

bool overlap(const Descriptor *a, const Descriptor *b) {
  if (!a->base || !b->base) return false;
  Hull first = hull_of(a), second = hull_of(b);
  return first.begin < second.end && second.begin < first.end;
}

static bool takes_length(const Descriptor *to, unsigned how) {
  return how & TAKES_TYPE || (is_character(to->type) && !(how & KEEPS_LENGTH));
}

bool needs_allocation(const Descriptor *to, const Descriptor *from, unsigned how, Source source) {
  if (!from->base && from->attribute)
    fail_at(source, "the right side of an assignment is not allocated", NULL);
  if (!(how & MAY_REALLOCATE) || to->attribute != ATTRIBUTE_ALLOCATABLE) {
    if (from->rank && element_count(to) != element_count(from))
      fail_at(source, "the two sides of an assignment differ in shape", NULL);
    return false;
  }
  if (!to->base && to->rank != from->rank)
    fail_at(source, "it assigns a scalar to an array that is not allocated", NULL);
  return !to->base || (from->rank && !have_one_shape(to, from)) ||
         (takes_length(to, how) &&
          (to->element_size != from->element_size || to->type != from->type));
}

void reallocate_for(Descriptor *to, const Descriptor *from, unsigned how) {
  if (to->base) free_elements(to);
  if (takes_length(to, how)) take_type(to, from);
  take_bounds(to, from);
  allocate_elements(to);
}

void copy_values(const Descriptor *to, const Descriptor *from) {
  if (!is_character(to->type) || to->element_size == from->element_size) {
    copy_elements(to, from);
    return;
  }
  for (size_t i = 0; i < element_count(to); i++) copy_string(string_at(to, i), string_at(from, i));
}

static void assign_apart(Descriptor *to, const Descriptor *from, unsigned how, Source source) {
  if (needs_allocation(to, from, how, source)) reallocate_for(to, from, how);
  copy_values(to, from);
}

// The copy's descriptor is on the heap too, so that no kernel needs a frame for the highest rank.
static OUT_OF_LINE void assign_through_copy(Descriptor *to, const Descriptor *from, unsigned how,
                                            Source source) {
  Descriptor *copy = __ferry_heap_borrow(descriptor_size(from));
  allocate_copy(copy, from);
  assign_apart(to, copy, how, source);
  free_elements(copy);
  __ferry_heap_return(copy);
}

void assign_intrinsic(Descriptor *to, const Descriptor *from, unsigned how, Source source) {
  if (overlap(to, from))
    assign_through_copy(to, from, how, source);
  else
    assign_apart(to, from, how, source);
}

void INTRINSIC_ENTRY(Assign)(Descriptor *to, const Descriptor *from, SOURCE_PARAMETERS) {
  assign_intrinsic(to, from, MAY_REALLOCATE, SOURCE);
}

void INTRINSIC_ENTRY(AssignTemporary)(Descriptor *to, const Descriptor *from, SOURCE_PARAMETERS) {
  assign_apart(to, from, MAY_REALLOCATE, SOURCE);
}

void ENTRY(AssignExplicitLengthCharacter)(Descriptor *to, const Descriptor *from,
                                          SOURCE_PARAMETERS) {
  assign_intrinsic(to, from, MAY_REALLOCATE | KEEPS_LENGTH, SOURCE);
}

void ENTRY(CopyInAssign)(Descriptor *copy, const Descriptor *variable, SOURCE_PARAMETERS) {
  allocate_copy(copy, variable);
}

// `variable` is NULL for an argument of INTENT(IN).
void ENTRY(CopyOutAssign)(const Descriptor *variable, Descriptor *copy, SOURCE_PARAMETERS) {
  if (variable) copy_elements(variable, copy);
  free_elements(copy);
}

void ENTRY(ShallowCopyDirect)(const Descriptor *to, const Descriptor *from, SOURCE_PARAMETERS) {
  copy_elements(to, from);
}
