// SUM, PRODUCT, IALL, IANY, IPARITY, ALL, ANY, COUNT, PARITY and NORM2. Reals are accumulated in
// double precision.
#include "device/library/fortran/values.h"

typedef enum { SUM, PRODUCT, AND, OR, XOR, NORM } Operation;

static INLINE Number combine(Operation operation, Number total, Number value, int type) {
  switch (operation) {
  case SUM: return sum_of(total, value);
  case PRODUCT: return product_of(total, value, type);
  case AND: return (Number){total.integer & value.integer};
  case OR: return (Number){total.integer | value.integer};
  case XOR: return (Number){total.integer ^ value.integer};
  case NORM: return (Number){.real = total.real + value.real * value.real};
  }
}

static INLINE Number identity_of(Operation operation, int type) {
  if (operation == AND) return (Number){is_logical(type) ? 1 : -1};
  return operation == PRODUCT ? (Number){1, 1} : (Number){};
}

// The squares have left the range of doubles, so they are taken of values scaled by a power of 2.
static INLINE double scaled_norm(const Descriptor *array, Line line, double scale) {
  double sum = 0;
  for (size_t i = 0; i < line.count; i++) {
    double value = number_at(array, line_index(line, i), TYPE_REAL8).real * scale;
    sum += value * value;
  }
  return __builtin_sqrt(sum) / scale;
}

static INLINE Number reduce(Operation operation, const Descriptor *array, const Descriptor *mask,
                            Line line, int type) {
  Number total = identity_of(operation, type);
  for (size_t i = 0; i < line.count; i++)
    if (is_selected(mask, line_index(line, i)))
      total = combine(operation, total, number_at(array, line_index(line, i), type), type);
  if (operation != NORM) return total;
  if (type == TYPE_REAL8 && (total.real < 0x1p-900 || __builtin_isinf(total.real)))
    return (Number){.real = scaled_norm(array, line, total.real < 1 ? 0x1p600 : 0x1p-600)};
  return (Number){.real = __builtin_sqrt(total.real)};
}

// DIM is 0 if it is absent, and else the array is a vector.
static INLINE Number reduce_whole(Operation operation, const Descriptor *array,
                                  const Descriptor *mask, int type, int dim, Source source) {
  if (dim) check_dim(dim, array->rank, source);
  return reduce(operation, array, mask, whole_of(array), type);
}

// The type of `result` is set.
static void reduce_along(Operation operation, Descriptor *result, const Descriptor *array,
                         const Descriptor *mask, int dim, Source source) {
  check_kind(array->type, source);
  allocate_without(result, array, dim, source);
  for (size_t i = 0; i < element_count(result); i++)
    store_number(element_at(result, i), result->type,
                 reduce(operation, array, mask, line_along(array, dim, i), array->type));
}

#define WHOLE(kind, T, type, name, operation)                                                      \
  T ENTRY(name##kind)(const Descriptor *array, SOURCE_PARAMETERS, int dim,                         \
                      const Descriptor *mask) {                                                    \
    T result;                                                                                      \
    store_number(&result, type, reduce_whole(operation, array, mask, type, dim, SOURCE));          \
    return result;                                                                                 \
  }
#define WHOLE_COMPLEX(kind, T, type, name, operation)                                              \
  void ENTRY(name##kind)(T * result, const Descriptor *array, SOURCE_PARAMETERS, int dim,          \
                         const Descriptor *mask) {                                                 \
    store_number(result, type, reduce_whole(operation, array, mask, type, dim, SOURCE));           \
  }
#define ALONG(name, operation)                                                                     \
  void ENTRY(name##Dim)(Descriptor * result, const Descriptor *array, int dim, SOURCE_PARAMETERS,  \
                        const Descriptor *mask) {                                                  \
    take_type(result, array);                                                                      \
    reduce_along(operation, result, array, mask, dim, SOURCE);                                     \
  }
#define ALONG_UNMASKED(name, operation)                                                            \
  void ENTRY(name##Dim)(Descriptor * result, const Descriptor *array, int dim,                     \
                        SOURCE_PARAMETERS) {                                                       \
    take_type(result, array);                                                                      \
    reduce_along(operation, result, array, NULL, dim, SOURCE);                                     \
  }

#define ARITHMETIC(name, operation)                                                                \
  INTEGER_KINDS(WHOLE, name##Integer, operation)                                                   \
  REAL_KINDS(WHOLE, name##Real, operation)                                                         \
  COMPLEX_KINDS(WHOLE_COMPLEX, Cpp##name##Complex, operation)                                      \
  ALONG(name, operation)
#define BITWISE(name, operation) INTEGER_KINDS(WHOLE, name, operation) ALONG(name, operation)
#define LOGICAL(name, operation)                                                                   \
  bool ENTRY(name)(const Descriptor *array, SOURCE_PARAMETERS, int dim) {                          \
    return reduce_whole(operation, array, NULL, array->type, dim, SOURCE).integer;                 \
  }                                                                                                \
  ALONG_UNMASKED(name, operation)
#define NORM2(kind, T, type, ...)                                                                  \
  T ENTRY(Norm2_##kind)(const Descriptor *array, SOURCE_PARAMETERS, int dim) {                     \
    return (T)reduce_whole(NORM, array, NULL, type, dim, SOURCE).real;                             \
  }

ARITHMETIC(Sum, SUM)
ARITHMETIC(Product, PRODUCT)
BITWISE(IAll, AND)
BITWISE(IAny, OR)
BITWISE(IParity, XOR)
LOGICAL(All, AND)
LOGICAL(Any, OR)
LOGICAL(Parity, XOR)
REAL_KINDS(NORM2)
ALONG_UNMASKED(Norm2, NORM)

int64_t ENTRY(Count)(const Descriptor *array, SOURCE_PARAMETERS, int dim) {
  return reduce_whole(SUM, array, NULL, array->type, dim, SOURCE).integer;
}

void ENTRY(CountDim)(Descriptor *result, const Descriptor *array, int dim, int kind,
                     SOURCE_PARAMETERS) {
  set_integer_type(result, kind);
  reduce_along(SUM, result, array, NULL, dim, SOURCE);
}
