// The calls of flang's runtime library that it leaves in ordinary device code.
#include "device/fault.h"

enum { TYPE_DERIVED = 42 };

typedef struct {
  int64_t lower_bound, extent, stride; // the last in bytes
} Dimension;

// ISO_Fortran_binding.h's CFI_cdesc_t, as flang defines it.
typedef struct {
  char *base;
  size_t element_size;
  int32_t version;
  uint8_t rank;
  int8_t type;
  uint8_t attribute, extra;
  Dimension dimensions[];
} Descriptor;

static size_t element_count(const Descriptor *array) {
  size_t count = 1;
  for (int d = 0; d < array->rank; d++)
    count *= array->dimensions[d].extent > 0 ? (size_t)array->dimensions[d].extent : 0;
  return count;
}

// In array element order. A scalar is its own every element.
static char *element_at(const Descriptor *array, size_t index) {
  char *element = array->base;
  for (int d = 0; d < array->rank; d++) {
    const Dimension *dimension = &array->dimensions[d];
    element += (int64_t)(index % (size_t)dimension->extent) * dimension->stride;
    index /= (size_t)dimension->extent;
  }
  return element;
}

static bool have_one_shape(const Descriptor *a, const Descriptor *b) {
  bool agree = a->rank == b->rank;
  for (int d = 0; agree && d < a->rank; d++)
    agree = a->dimensions[d].extent == b->dimensions[d].extent;
  return agree;
}

typedef struct {
  uintptr_t begin, end;
} Hull;

static Hull hull_of(const Descriptor *array) {
  Hull hull = {(uintptr_t)array->base, (uintptr_t)array->base + array->element_size};
  for (int d = 0; d < array->rank; d++) {
    int64_t reach = (array->dimensions[d].extent - 1) * array->dimensions[d].stride;
    *(reach < 0 ? &hull.begin : &hull.end) += (uintptr_t)reach;
  }
  return hull;
}

static void check_assignment(const Descriptor *to, const Descriptor *from) {
  if (to->type == TYPE_DERIVED || to->element_size != from->element_size)
    fail("it assigns arrays of a derived type, or strings of different lengths",
         "assign the elements in a loop");
  if (!to->base || (from->rank && !have_one_shape(to, from)))
    fail("an assignment would have to allocate its array on the device",
         "give the array its shape before it is mapped");
}

OVERRIDABLE void _FortranAAssign(Descriptor *to, const Descriptor *from, const char *file,
                                 int line) {
  check_assignment(to, from);
  size_t count = element_count(to), size = to->element_size;
  if (!count) return;
  // The right side counts as read before anything is written.
  Hull written = hull_of(to), read = hull_of(from);
  char *saved =
      written.begin < read.end && read.begin < written.end ? heap_require(count * size) : NULL;
  for (size_t i = 0; saved && i < count; i++)
    __builtin_memcpy(saved + i * size, element_at(from, i), size);
  for (size_t i = 0; i < count; i++)
    __builtin_memcpy(element_at(to, i), saved ? saved + i * size : element_at(from, i), size);
  if (saved) free(saved);
}

OVERRIDABLE bool _FortranAPointerIsAssociatedWith(const Descriptor *pointer,
                                                  const Descriptor *target) {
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
