// Making, comparing and copying descriptors, and the elements that they describe.
#pragma once

#include "device/descriptor.h"
#include "device/library/fortran/fortran.h"

enum { MOST_DIMENSIONS = 15 };
enum { ATTRIBUTE_POINTER = 1, ATTRIBUTE_ALLOCATABLE = 2 };
enum { HAS_ADDENDUM = 1 }; // in `extra`

// It follows the dimensions of what has, or may have, a derived type.
typedef struct {
  const struct DerivedType *type; // the host's address, if the descriptor was mapped
  int64_t unused;
} Addendum;

// Room for a descriptor of up to `most` dimensions.
#define DESCRIPTOR_ROOM(most)                                                                      \
  union {                                                                                          \
    Descriptor descriptor;                                                                         \
    char bytes[sizeof(Descriptor) + (most) * sizeof(Dimension) + sizeof(Addendum)];                \
  }
typedef DESCRIPTOR_ROOM(MOST_DIMENSIONS) AnyDescriptor;
typedef DESCRIPTOR_ROOM(0) ScalarDescriptor;

static inline bool has_addendum(const Descriptor *object) { return object->extra & HAS_ADDENDUM; }

static inline Addendum *addendum_of(const Descriptor *object) {
  return (Addendum *)&object->dimensions[object->rank];
}

static inline size_t descriptor_size(const Descriptor *object) {
  return sizeof *object + object->rank * sizeof(Dimension) +
         (has_addendum(object) ? sizeof(Addendum) : 0);
}

static inline Descriptor scalar_at(const void *value, int type, size_t size) {
  return (Descriptor){(char *)value, size, DESCRIPTOR_VERSION, .type = (int8_t)type};
}

// Some of an array's elements: all of them, or those whose subscripts differ in one dimension only.
typedef struct {
  size_t first, step, count;
} Line;

static inline Line whole_of(const Descriptor *array) { return (Line){0, 1, element_count(array)}; }
static inline size_t line_index(Line line, size_t place) { return line.first + place * line.step; }
// `dim` counts from 1, and `number` counts the elements of the array without that dimension.
Line line_along(const Descriptor *array, int dim, size_t number) SHARED_AS(line_along);
void check_dim(int dim, int rank, Source source) SHARED_AS(check_dim);

bool have_one_shape(const Descriptor *a, const Descriptor *b) SHARED_AS(have_one_shape);
// Whether its first `rank` dimensions leave no gaps.
bool is_contiguous_up_to(const Descriptor *array, int rank) SHARED_AS(is_contiguous_up_to);

// The two must not overlap.
void copy_bytes(void *to, const void *from, size_t size) SHARED_AS(copy_bytes);
void copy_descriptor(Descriptor *to, const Descriptor *from) SHARED_AS(copy_descriptor);
// Copies the bytes of each element of `to`, and follows no component.
void copy_elements(const Descriptor *to, const Descriptor *from) SHARED_AS(copy_elements);

// These change one part of a descriptor and leave the rest, the addendum's presence included.
void take_type(Descriptor *object, const Descriptor *model) SHARED_AS(take_type);
void take_bounds(Descriptor *array, const Descriptor *model) SHARED_AS(take_bounds);
void set_integer_type(Descriptor *object, int kind) SHARED_AS(set_integer_type);

static inline void set_extent(Descriptor *array, int d, size_t extent) {
  array->dimensions[d] = (Dimension){1, (int64_t)extent};
}

// Sets the strides of contiguous elements, and returns their size in all.
size_t lay_out(Descriptor *array) SHARED_AS(lay_out);
// Lays it out and gives it memory, or ends the kernel.
void allocate_elements(Descriptor *array) SHARED_AS(allocate_elements);
// Gives `result`, whose type is set, the shape of `array` without the dimension `dim`, and memory.
void allocate_without(Descriptor *result, const Descriptor *array, int dim, Source source)
    SHARED_AS(allocate_without);
// Makes `copy` a contiguous copy of the bytes of `original`.
void allocate_copy(Descriptor *copy, const Descriptor *original) SHARED_AS(allocate_copy);
void free_elements(Descriptor *array) SHARED_AS(free_elements);
