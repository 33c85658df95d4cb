#include "observe/check/mpi/datatypes.h"

#include "base/range_tree.h"
#include "observe/check/mpi/library.h"
#include "observe/check/records/state.h"

#include <limits.h>
#include <string.h>

// A type of absolute addresses may reach from the heap to the stack.
static const int64_t WIDEST_ITEM = (int64_t)4 << 30;

typedef struct {
  int64_t size, step, start, width; // the last two are those of the bytes that hold data
} Measures;

static RangeTree layouts; // for each type with gaps, the Extents of an item at address 0

static bool measure(MpiWord type, Measures *of) {
  int64_t lower_bound;
  return !mpi.Type_size_x(type, &of->size) && of->size > 0 &&
         !mpi.Type_get_extent_x(type, &lower_bound, &of->step) &&
         !mpi.Type_get_true_extent_x(type, &of->start, &of->width);
}

int64_t datatypes_size(MpiWord type) {
  Measures of;
  return measure(mpi_handle(type), &of) ? of.size : 0;
}

static void append(Extents *extents, Extent more) {
  Extent *last = extents->count ? &extents->items[extents->count - 1] : NULL;
  if (last && last->end == more.begin)
    last->end = more.end;
  else
    check_require(VECTOR_PUSH(extents, more));
}

static void find_marks(const char *item, const Measures *of, Extents *layout) {
  const char *end = item + of->width;
  for (const char *at = item; (at = memchr(at, true, (size_t)(end - at)));) {
    const char *gap = memchr(at, false, (size_t)(end - at)) ?: end;
    append(layout, extent_of((uintptr_t)(at - item + of->start), (size_t)(gap - at)));
    at = gap;
  }
}

// The library itself shows where the bytes go, however the type was made. The result is empty if it
// cannot: a program of sessions has no MPI_COMM_SELF.
static Extents trace(MpiWord type, const Measures *of) {
  Extents layout = {0};
  int has_self = false, position = 0;
  if (of->width > WIDEST_ITEM || of->size > INT_MAX || mpi.Initialized(&has_self) || !has_self)
    return layout;
  char *marks = malloc((size_t)of->size), *item = calloc((size_t)of->width, 1);
  if (marks && item &&
      !mpi.Unpack(memset(marks, true, (size_t)of->size), (int)of->size, &position,
                  (MpiWord)item - (MpiWord)of->start, 1, type, mpi.self))
    find_marks(item, of, &layout);
  free(marks);
  free(item);
  return layout;
}

// It lasts until the type is freed, which no program does while it passes the type to a call.
static const Extents *layout_of(MpiWord type, const Measures *of) {
  check_lock();
  const Extents *known = range_tree_get(&layouts, type);
  check_unlock();
  if (known) return known;
  Extents traced = trace(type, of);
  HOLD_RECORDS();
  if (range_tree_get(&layouts, type))
    VECTOR_FREE(&traced);
  else
    check_require(range_tree_put(&layouts, type, check_clone(&traced, sizeof traced)));
  return range_tree_get(&layouts, type);
}

void datatypes_add(Footprint *footprint, MpiWord buffer, int64_t first, int64_t count,
                   MpiWord type) {
  Measures of;
  if (count <= 0 || !measure(type = mpi_handle(type), &of)) return;
  buffer += (MpiWord)(first * of.step);
  if (of.size == of.width && of.size == of.step) {
    append(&footprint->extents, extent_of(buffer + (MpiWord)of.start, (size_t)(count * of.size)));
    return;
  }
  footprint->unit = (size_t)of.size;
  const Extents *layout = layout_of(type, &of);
  for (int64_t item = 0; item < count; item++, buffer += (MpiWord)of.step)
    FOR_EACH (part, layout)
      append(&footprint->extents, extent_of(buffer + part->begin, extent_size(*part)));
}

// The next type may get the same handle.
int manage_free_type(MpiCall *call) {
  MpiWord type = call->arguments[0] ? mpi_handle_at(call->arguments[0], 0) : 0;
  check_lock();
  Extents *layout = range_tree_get(&layouts, type);
  range_tree_remove(&layouts, type);
  check_unlock();
  if (layout) VECTOR_FREE(layout);
  free(layout);
  return mpi_pass_on(call);
}
