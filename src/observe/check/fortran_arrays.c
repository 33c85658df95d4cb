#include "observe/check/fortran_arrays.h"

#include "observe/check/access.h"
#include "observe/check/records/state.h"
#include "observe/check/values.h"

#include <string.h>

// Goes through the elements in their order. A scalar's stays where it is.
typedef struct {
  const FortranDescriptor *array;
  char *element;
  int64_t subscripts[FORTRAN_MOST_RANK];
} Cursor;

static Cursor cursor_of(const FortranDescriptor *array) { return (Cursor){array, array->base}; }

static void advance(Cursor *cursor) {
  for (size_t d = 0; d < cursor->array->rank; d++) {
    const FortranDimension *dimension = &cursor->array->dimensions[d];
    cursor->element += dimension->stride;
    if (++cursor->subscripts[d] < dimension->extent) return;
    cursor->element -= dimension->stride * dimension->extent;
    cursor->subscripts[d] = 0;
  }
}

static int64_t count_of(const FortranDescriptor *array) {
  int64_t count = 1;
  for (size_t d = 0; d < array->rank; d++) count *= MAX(array->dimensions[d].extent, 0);
  return count;
}

static Extent element_at(const Cursor *cursor) {
  return extent_of((uintptr_t)cursor->element, (size_t)cursor->array->element_size);
}

static bool is_true(const Cursor *mask) {
  for (int64_t i = 0; i < mask->array->element_size; i++)
    if (mask->element[i]) return true;
  return false;
}

static void touch(Extent extent, bool is_write, const void *caller) {
  access_touch_in_library((void *)extent.begin, extent_size(extent), is_write, caller);
}

// A read of many bytes passes if only some of them are undefined.
static void touch_elements(Extent extent, size_t size, LibraryUse use, const void *caller) {
  touch(extent, use == LIBRARY_WRITES, caller);
  if (use != LIBRARY_COMPUTES) return;
  FOR_EACH_RUN (run, states, extent) {
    size_t length = extent_size(run.extent);
    if ((run.value & STATE_BAD) != STATE_UNDEFINED || length < size ||
        length == extent_size(extent))
      continue;
    touch(run.extent, false, caller);
    return;
  }
}

void fortran_arrays_touch(const FortranDescriptor *array, const FortranDescriptor *mask,
                          LibraryUse use, const void *caller) {
  static const FortranDescriptor no_mask;
  size_t size = (size_t)array->element_size;
  Cursor cursor = cursor_of(array), choice = cursor_of(mask ? mask : &no_mask);
  Extent neighbours = {0};
  for (int64_t left = count_of(array); left; left--, advance(&cursor), advance(&choice)) {
    if (mask && !is_true(&choice)) continue;
    const Extent element = element_at(&cursor);
    if (element.begin != neighbours.end) {
      touch_elements(neighbours, size, use, caller);
      neighbours.begin = element.begin;
    }
    neighbours.end = element.end;
  }
  touch_elements(neighbours, size, use, caller);
}

static void hand_on(Run run, uintptr_t shift) {
  HOLD_RECORDS();
  const Storage *source = values_confirm(&run);
  if (!source) return;
  const Extent to = extent_of(run.extent.begin + shift, extent_size(run.extent));
  uint8_t bad = run.value & STATE_BAD;
  Storage remnant = {source->origin,       to.begin,
                     .base = source->base, extent_size(to),
                     .loss = source->loss, .shift = source->shift + (ptrdiff_t)shift};
  if (bad == STATE_STALE)
    remnant.loss = (Loss){LOSS_COPIED_EARLY, false, source->origin, source->device_write};
  ledger_add_remnant(&remnant);
  shadow_store(old_values, to, to.begin);
  shadow_change(states, to, STATE_BAD, bad == STATE_UNDEFINED ? bad : STATE_LOST);
}

void fortran_arrays_copy_in(const FortranDescriptor *array, const FortranDescriptor *copy) {
  Cursor from = cursor_of(array), to = cursor_of(copy);
  for (int64_t left = count_of(array); left; left--, advance(&from), advance(&to)) {
    const Extent element = element_at(&from);
    FOR_EACH_RUN (run, states, element) {
      if ((run.value & STATE_BAD) && !(run.value & STATE_DEVICE))
        hand_on(run, (uintptr_t)to.element - element.begin);
    }
  }
}

static bool is_bad(const Cursor *cursor) {
  return shadow_union(states, element_at(cursor)) & STATE_BAD;
}

void fortran_arrays_copy_out(const FortranDescriptor *array, const FortranDescriptor *copy,
                             const void *caller) {
  Cursor from = cursor_of(copy), to = cursor_of(array);
  for (int64_t left = count_of(array); left; left--, advance(&from), advance(&to))
    if (memcmp(from.element, to.element, (size_t)array->element_size) != 0 ||
        (is_bad(&to) && !is_bad(&from)))
      touch(element_at(&to), true, caller);
}
