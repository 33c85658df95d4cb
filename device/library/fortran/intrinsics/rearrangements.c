// CSHIFT, EOSHIFT, PACK, UNPACK, RESHAPE, SPREAD, TRANSPOSE and TRANSFER, which move elements of
// any type without looking at them.
#include "device/library/fortran/objects/lifetime.h"
#include "device/library/fortran/strings.h"

// Defines an entry point for any type, from the one that only copies bytes.
#define FOR_ANY_TYPE(name, arguments, ...)                                                         \
  void INTRINSIC_ENTRY(name)(Descriptor * result, __VA_ARGS__);                                    \
  void ENTRY(name)(Descriptor * result, __VA_ARGS__) {                                             \
    INTRINSIC_ENTRY(name) arguments;                                                               \
    clone_components(result);                                                                      \
  }                                                                                                \
  void INTRINSIC_ENTRY(name)(Descriptor * result, __VA_ARGS__)

static OUT_OF_LINE void move(const Descriptor *result, size_t index, const Descriptor *from,
                             size_t from_index) {
  size_t size = result->element_size;
  copy_bytes(result->base + index * size, element_at(from, from_index), size);
}

// `result` has its extents.
static void allocate_as(Descriptor *result, const Descriptor *model) {
  take_type(result, model);
  allocate_elements(result);
}

static void take_shape(Descriptor *result, const Descriptor *model) {
  for (int d = 0; d < model->rank; d++) set_extent(result, d, extent_of(model, d));
}

// Returns the number of lines along `dim`.
static size_t prepare_shift(Descriptor *result, const Descriptor *array, int dim, Source source) {
  check_dim(dim, array->rank, source);
  take_shape(result, array);
  allocate_as(result, array);
  return element_count(array) / greater(extent_of(array, dim - 1), 1);
}

FOR_ANY_TYPE(Cshift, (result, array, shifts, dim, file, line), const Descriptor *array,
             const Descriptor *shifts, int dim, SOURCE_PARAMETERS) {
  for (size_t count = prepare_shift(result, array, dim, SOURCE), n = 0; n < count; n++) {
    Line along = line_along(array, dim, n);
    size_t shift = (size_t)(integer_at(shifts, n) % (int64_t)along.count) + along.count;
    for (size_t i = 0; i < along.count; i++)
      move(result, line_index(along, i), array, line_index(along, (i + shift) % along.count));
  }
}

FOR_ANY_TYPE(CshiftVector, (result, array, shift, file, line), const Descriptor *array,
             int64_t shift, SOURCE_PARAMETERS) {
  Descriptor shifts = scalar_at(&shift, TYPE_INTEGER8, sizeof shift);
  INTRINSIC_ENTRY(Cshift)(result, array, &shifts, 1, file, line);
}

static void clear(const Descriptor *array, size_t index) {
  if (is_character(array->type))
    copy_string(string_at(array, index), (String){});
  else
    __builtin_memset(element_at(array, index), 0, array->element_size);
}

FOR_ANY_TYPE(Eoshift, (result, array, shifts, boundary, dim, file, line), const Descriptor *array,
             const Descriptor *shifts, const Descriptor *boundary, int dim, SOURCE_PARAMETERS) {
  for (size_t count = prepare_shift(result, array, dim, SOURCE), n = 0; n < count; n++) {
    Line along = line_along(array, dim, n);
    for (size_t i = 0; i < along.count; i++) {
      size_t from = i + (size_t)integer_at(shifts, n);
      if (from < along.count)
        move(result, line_index(along, i), array, line_index(along, from));
      else if (boundary)
        move(result, line_index(along, i), boundary, n);
      else
        clear(result, line_index(along, i));
    }
  }
}

FOR_ANY_TYPE(EoshiftVector, (result, array, shift, boundary, file, line), const Descriptor *array,
             int64_t shift, const Descriptor *boundary, SOURCE_PARAMETERS) {
  Descriptor shifts = scalar_at(&shift, TYPE_INTEGER8, sizeof shift);
  INTRINSIC_ENTRY(Eoshift)(result, array, &shifts, boundary, 1, file, line);
}

static size_t count_selected(const Descriptor *mask, size_t count) {
  size_t selected = 0;
  for (size_t i = 0; i < count; i++) selected += is_selected(mask, i);
  return selected;
}

FOR_ANY_TYPE(Pack, (result, array, mask, vector, file, line), const Descriptor *array,
             const Descriptor *mask, const Descriptor *vector, SOURCE_PARAMETERS) {
  if (mask->rank && !have_one_shape(array, mask))
    fail_at(SOURCE, "the MASK of PACK differs in shape from the array", NULL);
  size_t count = element_count(array), selected = count_selected(mask, count), next = 0;
  size_t size = vector ? extent_of(vector, 0) : selected;
  if (size < selected) fail_at(SOURCE, "the VECTOR of PACK is too short", NULL);
  set_extent(result, 0, size);
  allocate_as(result, array);
  for (size_t i = 0; i < count; i++)
    if (is_selected(mask, i)) move(result, next++, array, i);
  for (; next < size; next++) move(result, next, vector, next);
}

FOR_ANY_TYPE(Unpack, (result, vector, mask, field, file, line), const Descriptor *vector,
             const Descriptor *mask, const Descriptor *field, SOURCE_PARAMETERS) {
  if (extent_of(vector, 0) < count_selected(mask, element_count(mask)))
    fail_at(SOURCE, "the VECTOR of UNPACK is too short", NULL);
  take_shape(result, mask);
  allocate_as(result, vector);
  for (size_t i = 0, next = 0; i < element_count(mask); i++) {
    if (is_selected(mask, i))
      move(result, i, vector, next++);
    else
      move(result, i, field, i);
  }
}

static void check_order(const Descriptor *order, int rank, Source source) {
  unsigned seen = 0;
  for (size_t d = 0; d < (size_t)rank; d++) {
    int64_t dim = integer_at(order, d);
    if (dim >= 1 && dim <= rank) seen |= 1U << (dim - 1);
  }
  if (seen != (1U << rank) - 1) fail_at(source, "the ORDER of RESHAPE is no permutation", NULL);
}

// The index of the element that is filled `turn`th, when the dimensions vary in `order`.
static size_t index_in_order(const Descriptor *result, const Descriptor *order, size_t turn) {
  size_t index = 0;
  for (size_t d = 0; d < result->rank; d++) {
    Line along = line_along(result, (int)integer_at(order, d), 0);
    index += line_index(along, turn % along.count);
    turn /= along.count;
  }
  return index;
}

FOR_ANY_TYPE(Reshape, (result, array, shape, pad, order, file, line), const Descriptor *array,
             const Descriptor *shape, const Descriptor *pad, const Descriptor *order,
             SOURCE_PARAMETERS) {
  for (int d = 0; d < result->rank; d++) {
    int64_t extent = integer_at(shape, (size_t)d);
    if (extent < 0) fail_at(SOURCE, "the SHAPE of RESHAPE has a negative extent", NULL);
    set_extent(result, d, (size_t)extent);
  }
  size_t count = element_count(result), given = element_count(array);
  size_t padding = pad ? element_count(pad) : 0;
  if (count > given && !padding) fail_at(SOURCE, "RESHAPE has too few elements and no PAD", NULL);
  if (order) check_order(order, result->rank, SOURCE);
  allocate_as(result, array);
  for (size_t i = 0; i < count; i++)
    move(result, order ? index_in_order(result, order, i) : i, i < given ? array : pad,
         i < given ? i : (i - given) % padding);
}

FOR_ANY_TYPE(Spread, (result, array, dim, copies, file, line), const Descriptor *array, int dim,
             int64_t copies, SOURCE_PARAMETERS) {
  check_dim(dim, result->rank, SOURCE);
  for (int d = 0; d < array->rank; d++)
    set_extent(result, d < dim - 1 ? d : d + 1, extent_of(array, d));
  set_extent(result, dim - 1, copies > 0 ? (size_t)copies : 0);
  allocate_as(result, array);
  for (size_t n = 0; n < element_count(array); n++) {
    Line along = line_along(result, dim, n);
    for (size_t i = 0; i < along.count; i++) move(result, line_index(along, i), array, n);
  }
}

FOR_ANY_TYPE(Transpose, (result, matrix, file, line), const Descriptor *matrix, SOURCE_PARAMETERS) {
  size_t rows = extent_of(matrix, 0), columns = extent_of(matrix, 1);
  set_extent(result, 0, columns);
  set_extent(result, 1, rows);
  allocate_as(result, matrix);
  for (size_t row = 0; row < rows; row++)
    for (size_t column = 0; column < columns; column++)
      move(result, column + row * columns, matrix, row + column * rows);
}

// Bytes that `from` does not fill are zero.
static OUT_OF_LINE void transfer(Descriptor *result, const Descriptor *from,
                                 const Descriptor *mold) {
  allocate_as(result, mold);
  size_t room = lay_out(result), done = 0;
  for (size_t i = 0; i < element_count(from) && done < room; i++) {
    size_t size = lesser(from->element_size, room - done);
    copy_bytes(result->base + done, element_at(from, i), size);
    done += size;
  }
  __builtin_memset(result->base + done, 0, room - done);
}

// Between scalars of one size the optimizer leaves nothing of it, the allocation included.
FOLDED void ENTRY(Transfer)(Descriptor *result, const Descriptor *from, const Descriptor *mold,
                            SOURCE_PARAMETERS) {
  if (!from->rank && !mold->rank && from->element_size == mold->element_size &&
      !has_addendum(mold)) {
    result->element_size = mold->element_size;
    result->base = __ferry_heap_borrow(greater(mold->element_size, 1));
    __builtin_memcpy(result->base, from->base, mold->element_size);
    return;
  }
  size_t size = element_count(from) * from->element_size, each = mold->element_size;
  if (mold->rank) set_extent(result, 0, each ? (size + each - 1) / each : 0);
  transfer(result, from, mold);
}

void ENTRY(TransferSize)(Descriptor *result, const Descriptor *from, const Descriptor *mold,
                         SOURCE_PARAMETERS, int64_t size) {
  set_extent(result, 0, size > 0 ? (size_t)size : 0);
  transfer(result, from, mold);
}
