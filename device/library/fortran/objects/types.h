// The tables with which flang describes a derived type: its module __fortran_type_info.
#pragma once

#include "device/library/fortran/descriptor.h"

typedef struct DerivedType DerivedType;

// Fortran's pointers to the tables' parts.
#define POINTER_TO(Element, ...)                                                                   \
  struct {                                                                                         \
    const Element *items;                                                                          \
    uint64_t head[2];                                                                              \
    __VA_ARGS__                                                                                    \
  }
#define NAME_POINTER POINTER_TO(char, )
#define TYPE_POINTER POINTER_TO(DerivedType, Addendum addendum;)
#define INTEGERS_POINTER POINTER_TO(void, Dimension dimension;)
#define LIST_POINTER(Element) POINTER_TO(Element, Dimension dimension; Addendum addendum;)

#define EACH_OF(item, list)                                                                        \
  for (__typeof_unqual__((list).items) item = (list).items;                                        \
       item && item < (list).items + (list).dimension.extent; item++)

typedef struct {
  uint8_t genre;
  int64_t value;
} TypeValue;

enum { GENRE_DATA = 1, GENRE_POINTER, GENRE_ALLOCATABLE };

enum {
  CATEGORY_INTEGER,
  CATEGORY_UNSIGNED,
  CATEGORY_REAL,
  CATEGORY_COMPLEX,
  CATEGORY_CHARACTER,
  CATEGORY_LOGICAL,
  CATEGORY_DERIVED,
};

typedef struct {
  NAME_POINTER name;
  uint8_t genre, category, kind, rank;
  uint64_t offset;
  TypeValue length;
  TYPE_POINTER derived;
  LIST_POINTER(TypeValue) length_parameters;
  POINTER_TO(TypeValue, Dimension dimensions[2]; Addendum addendum;)
  bounds; // lower, upper, lower...
  const void *initial_value;
} Component;

typedef struct {
  NAME_POINTER name;
  uint64_t offset;
  void *initial_value;
} ProcedureComponent;

enum {
  SCALAR_ASSIGNMENT = 1,
  ELEMENTAL_ASSIGNMENT,
  READ_FORMATTED,
  READ_UNFORMATTED,
  WRITE_FORMATTED,
  WRITE_UNFORMATTED,
  ELEMENTAL_FINAL,
  ASSUMED_RANK_FINAL,
  SCALAR_FINAL, // and then one for each rank
};

typedef struct {
  uint8_t which;
  uint8_t takes_descriptors; // a bit for each argument
  uint8_t is_type_bound, needs_contiguous;
  void *procedure; // NULL unless it is `declare target`
} SpecialProcedure;

struct DerivedType {
  LIST_POINTER(void) bindings;
  NAME_POINTER name;
  uint64_t size;
  TYPE_POINTER uninstantiated;
  INTEGERS_POINTER kind_parameters, length_kinds;
  LIST_POINTER(Component) components; // the parent is the first
  LIST_POINTER(ProcedureComponent) procedure_components;
  LIST_POINTER(SpecialProcedure) special_procedures;
  uint32_t special_set;
  bool has_parent, needs_no_initialization, needs_no_destruction, needs_no_finalization;
  bool has_no_defined_assignment;
};
_Static_assert(sizeof(Component) == 256 && sizeof(DerivedType) == 440, "as flang has them");

// src/passes/fortran_library/device_types.c turns this into a search among the host's tables.
const DerivedType *__ferry_device_type(const DerivedType *type);

// The dynamic type, or NULL for an intrinsic one.
static inline const DerivedType *type_of(const Descriptor *object) {
  if (!has_addendum(object) || object->type != TYPE_DERIVED) return NULL;
  return __ferry_device_type(addendum_of(object)->type);
}

static inline const DerivedType *parent_of(const DerivedType *type) {
  return type->has_parent ? type->components.items->derived.items : NULL;
}

static inline Descriptor *descriptor_in(const char *element, const Component *component) {
  return (Descriptor *)(element + component->offset);
}

// NULL if the type has none.
const SpecialProcedure *find_special(const DerivedType *type, int which) SHARED_AS(find_special);
// Ends the kernel if the device lacks it.
void *code_of(const SpecialProcedure *special, Source source) SHARED_AS(code_of);

// These make a descriptor without memory or bounds. `type` is NULL for CLASS(*).
void establish(Descriptor *object, int category, int kind, size_t length, int rank, int attribute)
    SHARED_AS(establish);
void establish_derived(Descriptor *object, const DerivedType *type, int rank, int attribute)
    SHARED_AS(establish_derived);
// The same with the declared type of a pointer or allocatable component.
void establish_component(Descriptor *object, const Component *component)
    SHARED_AS(establish_component);

static inline size_t intrinsic_size(int category, int kind, size_t length) {
  size_t size = kind == 3 ? 2 : kind == 10 ? 16 : (size_t)kind;
  return size * (category == CATEGORY_CHARACTER ? length : category == CATEGORY_COMPLEX ? 2 : 1);
}

static inline size_t length_of(const Component *component) {
  return component->length.value > 0 ? (size_t)component->length.value : 0;
}

static inline Dimension bounds_of(const Component *component, int d) {
  int64_t lower = component->bounds.items[2 * d].value;
  int64_t upper = component->bounds.items[2 * d + 1].value;
  return (Dimension){lower, upper < lower ? 0 : upper - lower + 1};
}

// These three are for a component that is neither.
static inline size_t component_count(const Component *component) {
  size_t count = 1;
  for (int d = 0; d < component->rank; d++) count *= (size_t)bounds_of(component, d).extent;
  return count;
}

static inline size_t component_element_size(const Component *component) {
  if (component->category == CATEGORY_DERIVED) return component->derived.items->size;
  return intrinsic_size(component->category, component->kind, length_of(component));
}

void describe_component(Descriptor *object, const char *element, const Component *component)
    SHARED_AS(describe_component);
