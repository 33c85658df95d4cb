// MAXVAL, MINVAL, MAXLOC, MINLOC and FINDLOC. A NaN is an extreme only among NaNs.
#include "device/library/fortran/strings.h"

#include <float.h>

typedef enum { MINIMUM = -1, VALUE, MAXIMUM } Goal;

typedef struct {
  Goal goal;
  const Descriptor *array, *mask;
  bool is_backward;
  const Descriptor *value;
} Search;

static bool is_wanted_value(const Search *search, size_t index) {
  const Descriptor *array = search->array, *value = search->value;
  if (is_character(array->type))
    return !compare_strings(string_at(array, index), string_at(value, 0));
  Number a = number_at(array, index, array->type), b = number_at(value, 0, value->type);
  if (is_logical(array->type) || (is_integer(array->type) && is_integer(value->type)))
    return a.integer == b.integer;
  // An integer is compared as a real of the other's kind.
  if (is_integer(array->type) && is_single(value->type)) a.real = (float)a.integer;
  if (is_integer(value->type) && is_single(array->type)) b.real = (float)b.integer;
  return a.real == b.real && a.imaginary == b.imaginary;
}

static INLINE bool is_better(const Search *search, size_t index, size_t best, int type) {
  const Descriptor *array = search->array;
  if (is_character(type))
    return compare_strings(string_at(array, index), string_at(array, best)) == search->goal;
  Number a = number_at(array, index, type), b = number_at(array, best, type);
  if (is_integer(type))
    return search->goal == MAXIMUM ? a.integer > b.integer : a.integer < b.integer;
  if (__builtin_isnan(b.real)) return !__builtin_isnan(a.real);
  return search->goal == MAXIMUM ? a.real > b.real : a.real < b.real;
}

// Returns the place in `line`, which counts from 1, or 0 if there is none.
static INLINE size_t find(const Search *search, Line line, int type) {
  size_t found = 0;
  for (size_t i = 0; i < line.count; i++) {
    size_t place = search->is_backward ? line.count - 1 - i : i, index = line_index(line, place);
    if (!is_selected(search->mask, index)) continue;
    if (search->goal == VALUE) {
      if (is_wanted_value(search, index)) return place + 1;
    } else if (!found || is_better(search, index, line_index(line, found - 1), type)) {
      found = place + 1;
    }
  }
  return found;
}

static OUT_OF_LINE size_t find_in_any_type(const Search *search, Line line) {
  return find(search, line, search->array->type);
}

// The extreme of no elements is the value that every other beats.
static INLINE void store_worst(char *result, Goal goal, int type, size_t size) {
  if (is_character(type)) {
    for (size_t i = 0; i < size; i++) result[i] = goal == MAXIMUM ? 0 : (char)UINT8_MAX;
    return;
  }
  int64_t integer = (int64_t)(UINT64_MAX >> (65 - 8 * size));
  double real = type == TYPE_REAL4 ? FLT_MAX : DBL_MAX;
  store_number(result, type,
               goal == MAXIMUM ? (Number){-integer - 1, -real} : (Number){integer, real});
}

static void store_extreme(char *result, const Search *search, Line line) {
  const Descriptor *array = search->array;
  size_t found = find_in_any_type(search, line);
  if (found)
    copy_bytes(result, element_at(array, line_index(line, found - 1)), array->element_size);
  else
    store_worst(result, search->goal, array->type, array->element_size);
}

static void extremes_along(Descriptor *result, const Search *search, int dim, Source source) {
  check_kind(search->array->type, source);
  take_type(result, search->array);
  allocate_without(result, search->array, dim, source);
  for (size_t i = 0; i < element_count(result); i++)
    store_extreme(element_at(result, i), search, line_along(search->array, dim, i));
}

static void locate(Descriptor *result, const Search *search, int kind, Source source) {
  const Descriptor *array = search->array;
  check_kind(array->type, source);
  set_integer_type(result, kind);
  set_extent(result, 0, array->rank);
  allocate_elements(result);
  size_t found = find_in_any_type(search, whole_of(array)), rest = found - 1;
  for (int d = 0; d < array->rank; d++) {
    set_integer_at(result, (size_t)d, found ? (int64_t)(rest % extent_of(array, d)) + 1 : 0);
    if (found) rest /= extent_of(array, d);
  }
}

static void locate_along(Descriptor *result, const Search *search, int kind, int dim,
                         Source source) {
  check_kind(search->array->type, source);
  set_integer_type(result, kind);
  allocate_without(result, search->array, dim, source);
  for (size_t i = 0; i < element_count(result); i++)
    set_integer_at(result, i, (int64_t)find_in_any_type(search, line_along(search->array, dim, i)));
}

#define EXTREME(kind, T, type, name, goal)                                                         \
  T ENTRY(name##kind)(const Descriptor *array, SOURCE_PARAMETERS, int dim,                         \
                      const Descriptor *mask) {                                                    \
    if (dim) check_dim(dim, array->rank, SOURCE);                                                  \
    size_t found = find(&(Search){goal, array, mask}, whole_of(array), type);                      \
    T worst;                                                                                       \
    store_worst((char *)&worst, goal, type, sizeof worst);                                         \
    return found ? *(const T *)element_at(array, found - 1) : worst;                               \
  }
#define LOCATION(suffix, T, type, name, goal)                                                      \
  void ENTRY(name##suffix)(Descriptor * result, const Descriptor *array, int kind,                 \
                           SOURCE_PARAMETERS, const Descriptor *mask, bool back) {                 \
    locate(result, &(Search){goal, array, mask, back}, kind, SOURCE);                              \
  }
#define ENTRIES(name, goal)                                                                        \
  INTEGER_KINDS(EXTREME, name##valInteger, goal)                                                   \
  REAL_KINDS(EXTREME, name##valReal, goal)                                                         \
  INTEGER_KINDS(LOCATION, name##locInteger, goal)                                                  \
  REAL_KINDS(LOCATION, name##locReal, goal)                                                        \
  LOCATION(Character, , , name##loc, goal)                                                         \
  void ENTRY(name##valCharacter)(Descriptor * result, const Descriptor *array, SOURCE_PARAMETERS,  \
                                 const Descriptor *mask) {                                         \
    take_type(result, array);                                                                      \
    allocate_elements(result);                                                                     \
    store_extreme(result->base, &(Search){goal, array, mask}, whole_of(array));                    \
  }                                                                                                \
  void ENTRY(name##valDim)(Descriptor * result, const Descriptor *array, int dim,                  \
                           SOURCE_PARAMETERS, const Descriptor *mask) {                            \
    extremes_along(result, &(Search){goal, array, mask}, dim, SOURCE);                             \
  }                                                                                                \
  void ENTRY(name##locDim)(Descriptor * result, const Descriptor *array, int kind, int dim,        \
                           SOURCE_PARAMETERS, const Descriptor *mask, bool back) {                 \
    locate_along(result, &(Search){goal, array, mask, back}, kind, dim, SOURCE);                   \
  }
ENTRIES(Max, MAXIMUM)
ENTRIES(Min, MINIMUM)

void ENTRY(Findloc)(Descriptor *result, const Descriptor *array, const Descriptor *value, int kind,
                    SOURCE_PARAMETERS, const Descriptor *mask, bool back) {
  check_kind(value->type, SOURCE);
  locate(result, &(Search){VALUE, array, mask, back, value}, kind, SOURCE);
}

void ENTRY(FindlocDim)(Descriptor *result, const Descriptor *array, const Descriptor *value,
                       int kind, int dim, SOURCE_PARAMETERS, const Descriptor *mask, bool back) {
  check_kind(value->type, SOURCE);
  locate_along(result, &(Search){VALUE, array, mask, back, value}, kind, dim, SOURCE);
}
