// Array constructors whose size or length only their values tell.
#include "device/library/fortran/objects/lifetime.h"
#include "device/library/fortran/strings.h"

// The compiler sets 80 bytes aside for it.
typedef struct {
  Descriptor *array;
  size_t count, capacity;
  bool grows, takes_length;
} Constructor;

void ENTRY(InitArrayConstructorVector)(Constructor *constructor, Descriptor *array,
                                       bool takes_length, SOURCE_PARAMETERS) {
  *constructor = (Constructor){array, .grows = !array->base, takes_length};
  if (constructor->grows) set_extent(array, 0, 0);
}

static void grow(Constructor *constructor, size_t needed) {
  enum { LEAST_CAPACITY = 8 };
  Descriptor *array = constructor->array;
  char *old = array->base;
  constructor->capacity = greater(2 * needed, LEAST_CAPACITY);
  set_extent(array, 0, constructor->capacity);
  allocate_elements(array);
  if (!old) return;
  copy_bytes(array->base, old, constructor->count * array->element_size);
  __ferry_heap_return(old);
}

// Returns the index of the first new element.
static size_t extend(Constructor *constructor, size_t more) {
  Descriptor *array = constructor->array;
  size_t first = constructor->count;
  if (constructor->grows && (!array->base || first + more > constructor->capacity))
    grow(constructor, first + more);
  constructor->count += more;
  if (constructor->grows) array->dimensions->extent = (int64_t)constructor->count;
  return first;
}

void INTRINSIC_ENTRY(PushArrayConstructorValue)(Constructor *constructor,
                                                const Descriptor *values) {
  Descriptor *array = constructor->array;
  if (constructor->takes_length && !array->base) array->element_size = values->element_size;
  size_t count = element_count(values), first = extend(constructor, count);
  for (size_t i = 0; i < count; i++) {
    if (is_character(array->type))
      copy_string(string_at(array, first + i), string_at(values, i));
    else
      copy_bytes(element_at(array, first + i), element_at(values, i), array->element_size);
  }
}

void ENTRY(PushArrayConstructorValue)(Constructor *constructor, const Descriptor *values) {
  size_t first = constructor->count;
  INTRINSIC_ENTRY(PushArrayConstructorValue)(constructor, values);
  DESCRIPTOR_ROOM(1) added;
  copy_descriptor(&added.descriptor, constructor->array);
  added.descriptor.base = element_at(constructor->array, first);
  added.descriptor.dimensions->extent = (int64_t)(constructor->count - first);
  clone_components(&added.descriptor);
}

void ENTRY(PushArrayConstructorSimpleScalar)(Constructor *constructor, const void *value) {
  size_t index = extend(constructor, 1);
  copy_bytes(element_at(constructor->array, index), value, constructor->array->element_size);
}
