#include "abi/strided.h"

#include "base/source.h"

enum { MOST_DIMENSIONS = 32 };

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

// The innermost lower bound counts elements, whatever the step. For an outer one the descriptor
// does not tell the step from the row's length, so the step is taken to be 1.
Error *strided_decode(const MapItem *described, MapItems *items) {
  const Dimension *dimensions = (const Dimension *)described->begin;
  size_t rank = find_rank(dimensions, described->size);
  if (!rank)
    return error_advise(error_new(ERROR_INVALID, "the strided section of %s cannot be read",
                                  source_variable_name(described->name, described->base).chars),
                        "use at most %d dimensions", MOST_DIMENSIONS);

  MapItem rows = *described;
  rows.size = dimensions[rank].stride;
  rows.begin = described->base;
  for (size_t d = 0; d < rank; d++) {
    if ((int64_t)dimensions[d].count <= 0) return NULL;
    rows.begin += dimensions[d].lower_bound * (d + 1 < rank ? dimensions[d].stride : rows.size);
  }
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
