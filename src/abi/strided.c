#include "abi/strided.h"

#include "abi/policy.h"
#include "abi/section_text.h"
#include "base/source.h"

// Outermost first, and then one more that reads {0, 1, element size}. A stride is in bytes, and
// includes the section's step. So for int a[8][8], a[2:3][1:4:2] is {2,3,32} {1,4,8} {0,1,4}.
typedef struct {
  uint64_t lower_bound, count, stride;
} Dimension;

// The size is the number of records, or, if the innermost count is not a constant, the bytes of one
// innermost section. Returns 0 if no record fits either reading.
static size_t find_rank(const Dimension *dimensions, size_t size) {
  for (size_t rank = 1; rank <= MOST_DIMENSIONS; rank++) {
    const Dimension *last = &dimensions[rank];
    if (last->lower_bound == 0 && last->count == 1 &&
        (size == rank + 1 || size == dimensions[rank - 1].count * last->stride))
      return rank;
  }
  return 0;
}

static Error *add_row_sets(const Dimension *outer, size_t count, MapItem rows, MapItems *items) {
  if (!count) return VECTOR_PUSH(items, rows);
  for (uint64_t k = 0; k < outer->count; k++, rows.begin += outer->stride)
    TRY(add_row_sets(outer + 1, count - 1, rows, items));
  return NULL;
}

static Error *about(const MapItem *item, const char *trouble) {
  return error_new(ERROR_INVALID, "%s %s", source_variable_name(item->name, item->base).chars,
                   trouble);
}

// For what may well be right, and cannot be told from what is not.
static void warn(const MapItem *item, const char *trouble, const char *remedy) {
  policy_warn(error_advise(error_wrap(about(item, trouble), "a target update"), "%s", remedy));
}

// The innermost lower bound counts elements. An outer one counts rows, and the descriptor has only
// the product of a row's length and the step.
static uintptr_t first_element(const MapItem *described, const Dimension *dimensions, size_t rank) {
  SectionText text;
  section_text_read(described->name, &text);
  if (text.follows_subscript)
    warn(described,
         "moves the wrong elements unless the subscript before the section yields a pointer",
         "write that subscript as a section, [i:1], or point a variable at the row");
  uintptr_t first = described->base + dimensions[rank - 1].lower_bound * dimensions[rank].stride;
  for (size_t d = 0; d + 1 < rank; d++) {
    uint64_t step = text.rank == rank ? text.dimensions[d].step : 1;
    if (!step && dimensions[d].lower_bound)
      warn(described, "starts in the wrong place unless the step of its outer dimension is 1",
           "write the step as a number, or start that dimension at 0 from a pointer");
    first += dimensions[d].lower_bound * (dimensions[d].stride / MAX(step, 1));
  }
  return first;
}

Error *strided_decode(const MapItem *described, uintptr_t first, MapItems *items) {
  const Dimension *dimensions = (const Dimension *)described->begin;
  size_t rank = find_rank(dimensions, described->size);
  if (!rank)
    return error_advise(about(described, "is a strided section that cannot be read"),
                        "use at most %d dimensions; before clang 22, point a variable at a "
                        "struct's member and update through that",
                        MOST_DIMENSIONS);
  for (size_t d = 0; d < rank; d++)
    if ((int64_t)dimensions[d].count <= 0) return NULL;

  MapItem rows = *described;
  rows.size = dimensions[rank].stride;
  rows.begin = first ? first : first_element(described, dimensions, rank);
  // Inner dimensions with no gaps make longer rows; the next one gives the rows.
  for (; rank && (dimensions[rank - 1].stride == rows.size || dimensions[rank - 1].count == 1);
       rank--)
    rows.size *= dimensions[rank - 1].count;
  if (rank) {
    rank--;
    rows.row_count = dimensions[rank].count;
    rows.pitch = dimensions[rank].stride;
  }
  return add_row_sets(dimensions, rank, rows, items);
}

Error *strided_restore(MapItem *item) {
  if (!item->size || !section_text_may_have_step(item->name)) return NULL;
  SectionText text;
  section_text_read(item->name, &text);
  if (!text.rank) return NULL;
  const SectionDimension *last = &text.dimensions[text.rank - 1];
  if (last->step == 1 || last->count == 1) return NULL;
  static const char remedy[] = "write the length and the step as numbers, or use clang 22";
  if (!last->step) {
    warn(item, "moves the wrong elements unless its step is 1: the compiler left that out", remedy);
    return NULL;
  }
  if (!last->count || item->size % last->count ||
      __builtin_mul_overflow(item->size / last->count, last->step, &item->pitch))
    return error_advise(about(item, "has a step, which the compiler left out"), "%s", remedy);
  item->row_count = last->count;
  item->size /= last->count;
  return NULL;
}
