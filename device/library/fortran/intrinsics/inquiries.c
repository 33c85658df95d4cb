// SIZE, SHAPE, LBOUND, UBOUND and IS_CONTIGUOUS, where the rank or DIM is not a constant.
#include "device/library/fortran/values.h"

static int64_t lower_bound(const Descriptor *array, int d) {
  return array->dimensions[d].extent ? array->dimensions[d].lower_bound : 1;
}

int64_t ENTRY(Size)(const Descriptor *array, SOURCE_PARAMETERS) {
  int64_t size = 1;
  for (int d = 0; d < array->rank; d++) size *= array->dimensions[d].extent;
  return size;
}

int64_t ENTRY(SizeDim)(const Descriptor *array, int dim, SOURCE_PARAMETERS) {
  check_dim(dim, array->rank, SOURCE);
  return array->dimensions[dim - 1].extent;
}

int64_t ENTRY(LboundDim)(const Descriptor *array, int dim, SOURCE_PARAMETERS) {
  check_dim(dim, array->rank, SOURCE);
  return lower_bound(array, dim - 1);
}

#define FOR_EACH_DIMENSION(name, value)                                                            \
  void ENTRY(name)(char *result, const Descriptor *array, int kind, SOURCE_PARAMETERS) {           \
    for (int d = 0; d < array->rank; d++, result += kind)                                          \
      store_integer(result, (size_t)kind, value);                                                  \
  }
FOR_EACH_DIMENSION(Shape, array->dimensions[d].extent)
FOR_EACH_DIMENSION(Lbound, lower_bound(array, d))
FOR_EACH_DIMENSION(Ubound, lower_bound(array, d) + array->dimensions[d].extent - 1)

bool ENTRY(IsContiguous)(const Descriptor *array) {
  return is_contiguous_up_to(array, array->rank);
}

bool ENTRY(IsContiguousUpTo)(const Descriptor *array, int rank) {
  return is_contiguous_up_to(array, rank);
}

bool ENTRY(IsAssumedSize)(const Descriptor *array) {
  return array->rank && array->dimensions[array->rank - 1].extent == -1;
}
