// REDUCE, whose operation is one of the program's functions. It goes in array element order.
#include "device/library/fortran/strings.h"

typedef struct Reduction Reduction;

struct Reduction {
  // Calls the operation as its type needs, and leaves the result in `total`.
  void (*apply)(const Reduction *reduction, void *total, const void *value);
  void *operation;
  const Descriptor *array, *mask;
  const void *identity;
  Source source;
};

// `total` gets the bytes of the result, and shares the allocatable components of what it copies.
static INLINE void reduce_line(void *total, const Reduction *reduction, Line line) {
  const Descriptor *array = reduction->array;
  bool is_empty = true;
  for (size_t i = 0; i < line.count; i++) {
    if (!is_selected(reduction->mask, line_index(line, i))) continue;
    const char *value = element_at(array, line_index(line, i));
    if (is_empty)
      copy_bytes(total, value, array->element_size);
    else
      reduction->apply(reduction, total, value);
    is_empty = false;
  }
  if (is_empty && !reduction->identity)
    fail_at(reduction->source, "REDUCE has no elements and no IDENTITY", NULL);
  if (is_empty) copy_bytes(total, reduction->identity, array->element_size);
}

static INLINE void reduce_along(Descriptor *result, const Reduction *reduction, int dim) {
  take_type(result, reduction->array);
  allocate_without(result, reduction->array, dim, reduction->source);
  for (size_t i = 0; i < element_count(result); i++)
    reduce_line(element_at(result, i), reduction, line_along(reduction->array, dim, i));
}

static void apply_to_strings(const Reduction *reduction, void *total, const void *value) {
  typedef void Operation(void *result, size_t, const void *a, const void *b, size_t, size_t);
  size_t size = reduction->array->element_size, length = string_at(reduction->array, 0).length;
  void *result = __ferry_heap_borrow(greater(size, 1));
  ((Operation *)reduction->operation)(result, length, total, value, length, length);
  copy_bytes(total, result, size);
  __ferry_heap_return(result);
}

static void apply_to_derived(const Reduction *reduction, void *total, const void *value) {
  typedef void Operation(void *result, const void *a, const void *b);
  size_t size = reduction->array->element_size;
  void *result = __ferry_heap_borrow(greater(size, 1));
  ((Operation *)reduction->operation)(result, total, value);
  copy_bytes(total, result, size);
  __ferry_heap_return(result);
}

#define PARAMETERS                                                                                 \
  const Descriptor *array, void *operation, SOURCE_PARAMETERS, int dim, const Descriptor *mask,    \
      const void *identity, bool is_ordered
#define REDUCTION(apply) (&(Reduction){apply, operation, array, mask, identity, SOURCE})

// The three shapes of entry points.
#define RETURNING(Result, T, name, apply)                                                          \
  Result ENTRY(name)(PARAMETERS) {                                                                 \
    T total;                                                                                       \
    reduce_line(&total, REDUCTION(apply), whole_of(array));                                        \
    return (Result)total;                                                                          \
  }
#define STORING(name, apply)                                                                       \
  void ENTRY(name)(void *total, PARAMETERS) {                                                      \
    reduce_line(total, REDUCTION(apply), whole_of(array));                                         \
  }
#define ALONG(name, apply)                                                                         \
  void ENTRY(name)(Descriptor * result, PARAMETERS) { reduce_along(result, REDUCTION(apply), dim); }

// The operation takes its arguments by reference, or with VALUE.
#define SCALARS(T, name)                                                                           \
  static void name##_by_reference(const Reduction *reduction, void *total, const void *value) {    \
    *(T *)total = ((T (*)(const void *, const void *))reduction->operation)(total, value);         \
  }                                                                                                \
  static void name##_by_value(const Reduction *reduction, void *total, const void *value) {        \
    *(T *)total = ((T (*)(T, T))reduction->operation)(*(T *)total, *(const T *)value);             \
  }                                                                                                \
  ALONG(name##DimRef, name##_by_reference)                                                         \
  ALONG(name##DimValue, name##_by_value)
#define RETURNED(Result, T, name)                                                                  \
  SCALARS(T, name)                                                                                 \
  RETURNING(Result, T, name##Ref, name##_by_reference)                                             \
  RETURNING(Result, T, name##Value, name##_by_value)
#define NUMBERS(kind, T, type, name) RETURNED(T, T, name##kind)
#define LOGICALS(kind, T, type, name) RETURNED(bool, T, name##kind)
#define COMPLEXES(kind, T, type, name)                                                             \
  SCALARS(T, name##kind)                                                                           \
  STORING(name##kind##Ref, name##kind##_by_reference)                                              \
  STORING(name##kind##Value, name##kind##_by_value)
#define STRINGS(kind)                                                                              \
  STORING(ReduceChar##kind, apply_to_strings) ALONG(ReduceCharacter##kind##Dim, apply_to_strings)

INTEGER_KINDS(NUMBERS, ReduceInteger)
REAL_KINDS(NUMBERS, ReduceReal)
INTEGER_KINDS(LOGICALS, ReduceLogical)
COMPLEX_KINDS(COMPLEXES, CppReduceComplex)
STRINGS(1)
STRINGS(2)
STRINGS(4)
STORING(ReduceDerivedType, apply_to_derived)
ALONG(ReduceDerivedTypeDim, apply_to_derived)
