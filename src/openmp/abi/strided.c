#include "openmp/abi/strided.h"

#include "base/export.h"
#include "openmp/abi/origin.h"
#include "openmp/abi/policy.h"
#include "symbols/section_text.h"
#include "symbols/source.h"
#include "wire/map_type.h"

#include <string.h>

// On the heap, since a nowait update may outlive the frame that holds the compiler's dimensions.
typedef struct {
  uintptr_t first;
  size_t count, step; // if the rank is 0
  size_t rank;
  Dimension dimensions[];
} Section;

static Section *new_section(const Section *header, size_t dimension_count) {
  Section *section = malloc(sizeof *section + dimension_count * sizeof(Dimension));
  if (!section) policy_abort(error_out_of_host_memory());
  *section = *header;
  return section;
}

EXPORT void *__ferry_strided_section(void *first, size_t rank, const Dimension *dimensions) {
  Section *section = new_section(&(Section){(uintptr_t)first, .rank = rank}, rank + 1);
  memcpy(section->dimensions, dimensions, (rank + 1) * sizeof *dimensions);
  return section;
}

EXPORT void *__ferry_stepped_section(void *first, size_t count, size_t step) {
  return new_section(&(Section){(uintptr_t)first, count, step}, 0);
}

static Error *add_row_sets(const Dimension *outer, size_t count, MapItem rows, MapItems *items) {
  if (!count) return VECTOR_PUSH(items, rows);
  for (uint64_t k = 0; k < outer->count; k++, rows.begin += outer->stride)
    TRY(add_row_sets(outer + 1, count - 1, rows, items));
  return NULL;
}

static Error *add_section(MapItem rows, uintptr_t first, const Dimension *dimensions, size_t rank,
                          MapItems *items) {
  for (size_t d = 0; d < rank; d++)
    if ((int64_t)dimensions[d].count <= 0) return NULL;
  rows.begin = first;
  rows.size = dimensions[rank].count * dimensions[rank].stride;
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

// The item's size is that of `count` elements. A pitch that overflows is left for the planner to
// refuse.
static void spread(MapItem *item, size_t count, size_t step) {
  if (!count || (ptrdiff_t)item->size < 0) return;
  item->row_count = count;
  item->size /= count;
  if (__builtin_mul_overflow(item->size, step, &item->pitch)) item->pitch = SIZE_MAX;
}

Error *strided_decode_section(const MapItem *described, MapItems *items) {
  const Section *section = (const Section *)described->begin;
  if (section->rank)
    return add_section(*described, section->first, section->dimensions, section->rank, items);
  MapItem rows = *described;
  rows.begin = section->first;
  spread(&rows, section->count, section->step);
  return VECTOR_PUSH(items, rows);
}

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

static Error *refuse(const MapItem *item, const char *remedy) {
  Error *error = error_new(ERROR_INVALID, "the compiler does not say which elements %s has",
                           source_variable_name(item->name, item->base).chars);
  return error_advise(error, "%s", remedy);
}

static const char rebuild[] = "build it with `ferry cc` and clang 18 or later";

// Without the section's text a step of 1 is only likely.
static void warn_of_unknown_step(void) {
  Error *error =
      error_new(ERROR_INVALID, "the compiler does not say whether a target update has a step in an "
                               "outer dimension. It moves the right elements only if it has none");
  policy_warn(error_advise(error, "%s, or with -g", rebuild));
}

// The innermost lower bound counts elements. An outer one counts rows, and the descriptor has only
// the product of a row's length and the step.
static Error *find_first(const MapItem *described, const Dimension *dimensions, size_t rank,
                         uintptr_t *first) {
  SectionText text;
  section_text_read(described->name, &text);
  if (text.follows_subscript) return refuse(described, rebuild);
  *first = described->base + dimensions[rank - 1].lower_bound * dimensions[rank].stride;
  for (size_t d = 0; d + 1 < rank; d++) {
    uint64_t step = text.rank == rank ? text.dimensions[d].step : 1;
    if (text.rank != rank && dimensions[d].lower_bound) warn_of_unknown_step();
    if (!step && dimensions[d].lower_bound) return refuse(described, rebuild);
    *first += dimensions[d].lower_bound * (dimensions[d].stride / MAX(step, 1));
  }
  return NULL;
}

// The size is always the number of records, and the lower bounds add up to the first element's
// offset.
static Error *decode_bytes(const MapItem *described, uintptr_t first, MapItems *items) {
  const Dimension *dimensions = (const Dimension *)described->begin;
  size_t rank = described->size - 1;
  if (!rank || rank > MOST_DIMENSIONS || !dimensions[rank].count) return refuse(described, rebuild);
  if (!first) {
    SectionText text;
    section_text_read(described->name, &text);
    if (text.follows_subscript) return refuse(described, rebuild);
    first = described->base;
    for (size_t d = 0; d < rank; d++) first += dimensions[d].lower_bound;
  }
  return add_section(*described, first, dimensions, rank, items);
}

Error *strided_decode(const MapItem *described, const void *caller, uintptr_t first,
                      MapItems *items) {
  const Release *release = origin_of(caller);
  if (release && release->counts_strided_bytes) return decode_bytes(described, first, items);
  const Dimension *dimensions = (const Dimension *)described->begin;
  size_t rank = find_rank(dimensions, described->size);
  if (!rank) return refuse(described, rebuild);
  if (!first) TRY(find_first(described, dimensions, rank, &first));
  return add_section(*described, first, dimensions, rank, items);
}

Error *strided_restore(MapItem *item) {
  if (!item->size || !section_text_may_have_step(item->name)) return NULL;
  SectionText text;
  section_text_read(item->name, &text);
  const SectionDimension *stepped = section_text_step(&text);
  if (!stepped) return NULL;
  if (!stepped->step || !stepped->count || item->size % stepped->count)
    return refuse(item, "write its length and its step as numbers");
  spread(item, stepped->count, stepped->step);
  return NULL;
}
