#include "observe/check/records/shapes.h"

#include "base/range_tree.h"
#include "platform/lock.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

// Procedures may see one array under several names, and with other bounds.
typedef struct View {
  struct View *next;
  FortranShape shape;
  char name[];
} View;

static Lock lock = LOCK(CHECK_SHAPES);
static RangeTree views; // lists, by base

static View *find_view(uintptr_t base, const char *name) {
  View *view = range_tree_get(&views, base);
  while (view && strcmp(view->name, name) != 0) view = view->next;
  return view;
}

static View *add_view(uintptr_t base, const char *name) {
  View *view = malloc(sizeof *view + strlen(name) + 1);
  if (!view) return NULL;
  view->next = range_tree_get(&views, base);
  memcpy(view->name, name, strlen(name) + 1);
  Error *error = range_tree_put(&views, base, view);
  if (!error) return view;
  error_free(error);
  free(view);
  return NULL;
}

// With no memory for the shape, a finding names a byte in place of an element.
void shapes_note(uintptr_t base, const char *name, const FortranShape *shape) {
  HOLD(&lock);
  View *view = find_view(base, name);
  if (view || (view = add_view(base, name))) view->shape = *shape;
}

bool shapes_find(uintptr_t base, const char *name, FortranShape *shape) {
  HOLD(&lock);
  const View *view = find_view(base, name);
  if (view) *shape = view->shape;
  return view;
}

// Counting starts from the lowest address, where a dimension with a negative stride has its last
// element. Only the outermost subscript can be out of its bounds.
Text shape_subscripts(const FortranShape *shape, ptrdiff_t *offset) {
  for (size_t d = 0; d < shape->rank; d++)
    *offset -= MIN(shape->dimensions[d].stride, 0) * (shape->dimensions[d].extent - 1);
  Text later = text_format(")");
  for (size_t d = shape->rank; d-- > 0;) {
    const FortranDimension *dimension = &shape->dimensions[d];
    int64_t stride = MAX(labs(dimension->stride), 1);
    int64_t index = *offset / stride - (*offset % stride < 0);
    *offset -= index * stride;
    if (dimension->stride < 0) index = dimension->extent - 1 - index;
    later =
        text_format("%c%" PRId64 "%s", d ? ',' : '(', dimension->lower_bound + index, later.chars);
  }
  return later;
}
