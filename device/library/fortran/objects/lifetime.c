#include "device/library/fortran/objects/lifetime.h"

static OUT_OF_LINE void initialize_element(char *element, const DerivedType *type);

static INLINE void initialize_component(char *element, const Component *component) {
  char *place = element + component->offset;
  const DerivedType *type = component->derived.items;
  if (component->genre == GENRE_POINTER && component->initial_value)
    copy_descriptor((Descriptor *)place, component->initial_value);
  else if (component->genre != GENRE_DATA)
    establish_component((Descriptor *)place, component);
  else if (component->initial_value)
    __builtin_memcpy(place, component->initial_value,
                     component_count(component) * component_element_size(component));
  else if (type && !type->needs_no_initialization)
    for (size_t i = 0; i < component_count(component); i++)
      initialize_element(place + i * type->size, type);
}

static INLINE void initialize_components(char *element, const DerivedType *type) {
  for (int64_t i = 0; i < type->components.dimension.extent; i++)
    initialize_component(element, &type->components.items[i]);
  EACH_OF (pointer, type->procedure_components)
    *(void **)(element + pointer->offset) = pointer->initial_value;
}

static void initialize_element(char *element, const DerivedType *type) {
  initialize_components(element, type);
}

void initialize(const Descriptor *object) {
  const DerivedType *type = type_of(object);
  if (!type || type->needs_no_initialization) return;
  for (size_t i = 0; i < element_count(object); i++)
    initialize_element(element_at(object, i), type);
}

static void clone_allocatable(Descriptor *allocatable) {
  const char *original = allocatable->base;
  allocate_elements(allocatable);
  copy_bytes(allocatable->base, original, lay_out(allocatable));
  clone_components(allocatable);
}

static void release_allocatable(Descriptor *allocatable) {
  release_components(allocatable);
  free_elements(allocatable);
}

typedef enum { CLONE, RELEASE } Action;

static void act_on_allocatables(Action action, char *element, const DerivedType *type) {
  EACH_OF (component, type->components) {
    const DerivedType *inner = component->derived.items;
    Descriptor *allocatable = descriptor_in(element, component);
    if (component->genre == GENRE_ALLOCATABLE && allocatable->base)
      action == CLONE ? clone_allocatable(allocatable) : release_allocatable(allocatable);
    if (component->genre != GENRE_DATA || !may_own_memory(inner)) continue;
    for (size_t i = 0; i < component_count(component); i++)
      act_on_allocatables(action, element + component->offset + i * inner->size, inner);
  }
}

static void act_on_elements(Action action, const Descriptor *object) {
  const DerivedType *type = type_of(object);
  for (size_t i = 0; may_own_memory(type) && i < element_count(object); i++)
    act_on_allocatables(action, element_at(object, i), type);
}

void clone_components(const Descriptor *copy) { act_on_elements(CLONE, copy); }
void release_components(const Descriptor *object) { act_on_elements(RELEASE, object); }

// Each structure constructor and private variable calls this, so it must come down to plain stores.
FOLDED void ENTRY(Initialize)(const Descriptor *object, SOURCE_PARAMETERS) {
  const DerivedType *type = type_of(object);
  if (!type || type->needs_no_initialization) return;
  object->rank ? initialize(object) : initialize_components(object->base, type);
}

void ENTRY(Finalize)(const Descriptor *object, SOURCE_PARAMETERS) {
  if (object->base) finalize(object, SOURCE);
}

FOLDED void ENTRY(DestroyWithoutFinalization)(const Descriptor *object) {
  if (object->base && may_own_memory(type_of(object))) release_components(object);
}

FOLDED void ENTRY(Destroy)(const Descriptor *object) {
  if (!object->base || !may_own_memory(type_of(object))) return;
  if (!type_of(object)->needs_no_finalization) finalize(object, NO_SOURCE);
  release_components(object);
}

static void allocate_alike(char *copy, const char *original, const DerivedType *type) {
  EACH_OF (component, type->components) {
    const DerivedType *inner = component->derived.items;
    Descriptor *to = descriptor_in(copy, component), *from = descriptor_in(original, component);
    if (component->genre == GENRE_ALLOCATABLE && from->base) {
      copy_descriptor(to, from);
      allocate_elements(to);
      initialize(to);
      for (size_t i = 0; may_own_memory(type_of(to)) && i < element_count(to); i++)
        allocate_alike(element_at(to, i), element_at(from, i), type_of(to));
    }
    if (component->genre != GENRE_DATA || !may_own_memory(inner)) continue;
    for (size_t i = 0; i < component_count(component); i++) {
      size_t offset = component->offset + i * inner->size;
      allocate_alike(copy + offset, original + offset, inner);
    }
  }
}

// A private copy has the components allocated that the original has.
void ENTRY(InitializeClone)(const Descriptor *copy, const Descriptor *original, SOURCE_PARAMETERS) {
  const DerivedType *type = type_of(copy);
  for (size_t i = 0; may_own_memory(type) && i < element_count(copy); i++)
    allocate_alike(element_at(copy, i), element_at(original, i), type);
}
