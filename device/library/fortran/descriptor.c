#include "device/library/fortran/descriptor.h"

Line line_along(const Descriptor *array, int dim, size_t number) {
  size_t step = 1, count = extent_of(array, dim - 1);
  for (int d = 0; d < dim - 1; d++) step *= extent_of(array, d);
  return (Line){number % step + number / step * step * count, step, count};
}

void check_dim(int dim, int rank, Source source) {
  if (dim < 1 || dim > rank) fail_at(source, "DIM names no dimension of the array", NULL);
}

bool have_one_shape(const Descriptor *a, const Descriptor *b) {
  bool agree = a->rank == b->rank;
  for (int d = 0; agree && d < a->rank; d++) agree = extent_of(a, d) == extent_of(b, d);
  return agree;
}

bool is_contiguous_up_to(const Descriptor *array, int rank) {
  int64_t size = (int64_t)array->element_size;
  bool has_gap = false;
  for (int d = 0; d < rank && d < array->rank; d++) {
    const Dimension *dimension = &array->dimensions[d];
    has_gap |= dimension->extent != 1 && dimension->stride != size;
    size *= dimension->extent;
  }
  return !has_gap || !size;
}

#define COPY_AS(Word)                                                                              \
  for (size_t i = 0; i < size / sizeof(Word); i++) ((Word *)to)[i] = ((const Word *)from)[i]

// A GPU's memcpy of unknown alignment moves single bytes.
__attribute__((no_builtin)) void copy_bytes(void *to, const void *from, size_t size) {
  uintptr_t low_bits = (uintptr_t)to | (uintptr_t)from | size;
  if (low_bits % sizeof(uint64_t) == 0)
    COPY_AS(uint64_t);
  else if (low_bits % sizeof(uint32_t) == 0)
    COPY_AS(uint32_t);
  else
    COPY_AS(uint8_t);
}

void copy_descriptor(Descriptor *to, const Descriptor *from) {
  copy_bytes(to, from, descriptor_size(from));
}

void copy_elements(const Descriptor *to, const Descriptor *from) {
  size_t count = element_count(to), size = to->element_size;
  if (from->rank && from->element_size == size && is_contiguous_up_to(to, to->rank) &&
      is_contiguous_up_to(from, from->rank)) {
    copy_bytes(to->base, from->base, count * size);
    return;
  }
  for (size_t i = 0; i < count; i++) copy_bytes(element_at(to, i), element_at(from, i), size);
}

void take_type(Descriptor *object, const Descriptor *model) {
  object->type = model->type;
  object->element_size = model->element_size;
  if (has_addendum(object))
    addendum_of(object)->type = has_addendum(model) ? addendum_of(model)->type : NULL;
}

void take_bounds(Descriptor *array, const Descriptor *model) {
  for (int d = 0; d < model->rank; d++) {
    size_t extent = extent_of(model, d);
    array->dimensions[d].lower_bound = extent ? model->dimensions[d].lower_bound : 1;
    array->dimensions[d].extent = (int64_t)extent;
  }
}

void set_integer_type(Descriptor *object, int kind) {
  object->type = (int8_t)(TYPE_INTEGER1 + __builtin_ctz((unsigned)kind));
  object->element_size = (size_t)kind;
}

size_t lay_out(Descriptor *array) {
  size_t size = array->element_size;
  for (int d = 0; d < array->rank; d++) {
    array->dimensions[d].stride = (int64_t)size;
    if (__builtin_mul_overflow(size, extent_of(array, d), &size)) size = SIZE_MAX;
  }
  return size;
}

// What is allocated has an address, even if it is empty.
void allocate_elements(Descriptor *array) {
  array->base = __ferry_heap_borrow(greater(lay_out(array), 1));
}

void allocate_without(Descriptor *result, const Descriptor *array, int dim, Source source) {
  check_dim(dim, array->rank, source);
  for (int d = 0; d < array->rank - 1; d++)
    set_extent(result, d, extent_of(array, d < dim - 1 ? d : d + 1));
  allocate_elements(result);
}

void allocate_copy(Descriptor *copy, const Descriptor *original) {
  copy_descriptor(copy, original);
  copy->attribute = ATTRIBUTE_ALLOCATABLE;
  allocate_elements(copy);
  copy_elements(copy, original);
}

void free_elements(Descriptor *array) {
  __ferry_heap_return(array->base);
  array->base = NULL;
}
