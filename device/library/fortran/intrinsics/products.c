// DOT_PRODUCT and MATMUL. The two arguments may differ in type.
#include "device/library/fortran/values.h"

// `count` elements that lie `stride` bytes apart.
typedef struct {
  const char *first;
  int64_t stride;
  int type;
} Factors;

static Number inner_product(Factors x, Factors y, size_t count, int type, bool conjugates) {
  Number total = {};
  for (int64_t i = 0; i < (int64_t)count; i++) {
    Number a = load_number(x.first + i * x.stride, x.type);
    if (conjugates) a.imaginary = -a.imaginary;
    total = sum_of(total, product_of(a, load_number(y.first + i * y.stride, y.type), type));
  }
  return is_logical(type) ? (Number){total.integer != 0} : total;
}

// The elements along dimension `d` of a vector or matrix, at `place` in the other.
static Factors factors_of(const Descriptor *array, int d, size_t place) {
  int64_t across = array->rank == 2 ? array->dimensions[1 - d].stride : 0;
  return (Factors){array->base + (int64_t)place * across, array->dimensions[d].stride, array->type};
}

static void dot_product(void *result, int type, const Descriptor *x, const Descriptor *y,
                        Source source) {
  check_kind(x->type, source);
  check_kind(y->type, source);
  if (!have_one_shape(x, y)) fail_at(source, "the vectors of DOT_PRODUCT differ in size", NULL);
  store_number(
      result, type,
      inner_product(factors_of(x, 0, 0), factors_of(y, 0, 0), extent_of(x, 0), type, true));
}

#define DOT_PRODUCT(kind, T, type, name)                                                           \
  T ENTRY(name##kind)(const Descriptor *x, const Descriptor *y, SOURCE_PARAMETERS) {               \
    T result;                                                                                      \
    dot_product(&result, type, x, y, SOURCE);                                                      \
    return result;                                                                                 \
  }
#define COMPLEX_DOT_PRODUCT(kind, T, type, name)                                                   \
  void ENTRY(name##kind)(T * result, const Descriptor *x, const Descriptor *y,                     \
                         SOURCE_PARAMETERS) {                                                      \
    dot_product(result, type, x, y, SOURCE);                                                       \
  }
INTEGER_KINDS(DOT_PRODUCT, DotProductInteger)
REAL_KINDS(DOT_PRODUCT, DotProductReal)
COMPLEX_KINDS(COMPLEX_DOT_PRODUCT, CppDotProductComplex)
DOT_PRODUCT(Logical, bool, TYPE_LOGICAL1, DotProduct)

// The compiler has given `result` its type.
static OUT_OF_LINE void multiply(Descriptor *result, const Descriptor *x, const Descriptor *y,
                                 bool transposes, Source source) {
  int inner = transposes ? 0 : x->rank - 1;
  size_t count = extent_of(x, inner);
  size_t rows = x->rank == 2 ? extent_of(x, 1 - inner) : 1;
  size_t columns = y->rank == 2 ? extent_of(y, 1) : 1;
  if (count != extent_of(y, 0))
    fail_at(source, "the shapes of MATMUL's arguments do not fit", NULL);
  if (x->rank == 2) set_extent(result, 0, rows);
  if (y->rank == 2) set_extent(result, result->rank - 1, columns);
  allocate_elements(result);
  char *element = result->base;
  for (size_t column = 0; column < columns; column++)
    for (size_t row = 0; row < rows; row++, element += result->element_size)
      store_number(element, result->type,
                   inner_product(factors_of(x, inner, row), factors_of(y, 0, column), count,
                                 result->type, false));
}

#define MATMUL(X, Y)                                                                               \
  void ENTRY(Matmul##X##Y)(Descriptor * result, const Descriptor *x, const Descriptor *y,          \
                           SOURCE_PARAMETERS) {                                                    \
    multiply(result, x, y, false, SOURCE);                                                         \
  }                                                                                                \
  void ENTRY(MatmulTranspose##X##Y)(Descriptor * result, const Descriptor *x, const Descriptor *y, \
                                    SOURCE_PARAMETERS) {                                           \
    multiply(result, x, y, true, SOURCE);                                                          \
  }

// clang-format off
#define NUMERIC(X)                                                                                 \
  MATMUL(X, Integer1) MATMUL(X, Integer2) MATMUL(X, Integer4) MATMUL(X, Integer8)                  \
  MATMUL(X, Real4) MATMUL(X, Real8) MATMUL(X, Complex4) MATMUL(X, Complex8)
#define LOGICAL(X) MATMUL(X, Logical1) MATMUL(X, Logical2) MATMUL(X, Logical4) MATMUL(X, Logical8)

NUMERIC(Integer1) NUMERIC(Integer2) NUMERIC(Integer4) NUMERIC(Integer8)
NUMERIC(Real4) NUMERIC(Real8) NUMERIC(Complex4) NUMERIC(Complex8)
LOGICAL(Logical1) LOGICAL(Logical2) LOGICAL(Logical4) LOGICAL(Logical8)
    // clang-format on
