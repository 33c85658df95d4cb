// The lists in which FORALL and WHERE keep values, or descriptors of variables, between their
// steps.
#include "device/library/fortran/objects/lifetime.h"

typedef struct {
  Descriptor **items;
  size_t count, capacity;
} List;

static List *create(void) {
  List *list = __ferry_heap_borrow(sizeof *list);
  *list = (List){};
  return list;
}

// Returns room for a descriptor like `model`.
static Descriptor *push(List *list, const Descriptor *model) {
  if (list->count == list->capacity) {
    Descriptor **old = list->items;
    list->capacity = 2 * list->capacity + 8;
    list->items = __ferry_heap_borrow(list->capacity * sizeof *old);
    copy_bytes(list->items, old, list->count * sizeof *old);
    if (old) __ferry_heap_return(old);
  }
  return list->items[list->count++] = __ferry_heap_borrow(descriptor_size(model));
}

static void destroy(List *list) {
  for (size_t i = 0; i < list->count; i++) __ferry_heap_return(list->items[i]);
  if (list->items) __ferry_heap_return(list->items);
  __ferry_heap_return(list);
}

List *ENTRY(CreateDescriptorStack)(SOURCE_PARAMETERS) { return create(); }
void ENTRY(DestroyDescriptorStack)(List *list) { destroy(list); }

void ENTRY(PushDescriptor)(List *list, const Descriptor *variable) {
  copy_descriptor(push(list, variable), variable);
}

void ENTRY(DescriptorAt)(List *list, size_t index, Descriptor *variable) {
  copy_descriptor(variable, list->items[index]);
}

List *ENTRY(CreateValueStack)(SOURCE_PARAMETERS) { return create(); }

void ENTRY(DestroyValueStack)(List *list) {
  for (size_t i = 0; i < list->count; i++) {
    release_components(list->items[i]);
    free_elements(list->items[i]);
  }
  destroy(list);
}

void ENTRY(PushValue)(List *list, const Descriptor *value) {
  Descriptor *copy = push(list, value);
  allocate_copy(copy, value);
  clone_components(copy);
}

void ENTRY(ValueAt)(List *list, size_t index, Descriptor *value) {
  copy_descriptor(value, list->items[index]);
}
