#include "observe/check/findings/phrases.h"

#include "openmp/map/item.h"

bool phrase_is_fortran(const Origin *origin) {
  return source_of_variable(origin->variable).is_fortran;
}

Text phrase_item(const Origin *origin) {
  const Text name = source_of_variable(origin->variable).name;
  return *name.chars ? name : text_format("...");
}

Text phrase_name(const Origin *origin) {
  if (origin->kind == STORAGE_ALLOCATION) return text_format("the block from omp_target_alloc");
  if (origin->kind == STORAGE_ASSOCIATION) return text_format("the associated data");
  const Text name = source_of_variable(origin->variable).name;
  return *name.chars ? text_format("'%s'", name.chars) : text_format("the mapped data");
}

Text phrase_clause(const Origin *origin, uint32_t flags) {
  static const char *const types[] = {
      [0] = "alloc", [MAP_TO] = "to", [MAP_FROM] = "from", [MAP_TO | MAP_FROM] = "tofrom"};
  return text_format("map(%s%s: %s)", flags & MAP_ALWAYS ? "always, " : "",
                     types[flags & (MAP_TO | MAP_FROM)], phrase_item(origin).chars);
}

Element phrase_find_element(const Storage *storage, ptrdiff_t offset) {
  const Origin *origin = &storage->origin;
  const void *code =
      origin->kind == STORAGE_VARIABLE ? (char *)storage->base + 1 : origin->spot.caller;
  return element_at(origin->variable, code, storage->base,
                    offset + (ptrdiff_t)(storage->host - storage->base) - storage->shift);
}

Text phrase_element(const Storage *storage, ptrdiff_t offset) {
  const Element element = phrase_find_element(storage, offset);
  if (*element.name.chars) return element.name;
  offset += storage->origin.variable ? 0 : (ptrdiff_t)(storage->host - storage->base);
  return text_format("byte %td of %s", offset, phrase_name(&storage->origin).chars);
}

void phrase_add_origin(Draft *draft, const Origin *origin) {
  Text text = text_format("mapped by %s%s", origin->flags & MAP_IMPLICIT ? "an implicit " : "",
                          phrase_clause(origin, origin->flags).chars);
  if (origin->kind == STORAGE_ALLOCATION) text = text_format("allocated");
  if (origin->kind == STORAGE_ASSOCIATION) text = text_format("associated with device memory");
  report_add_detail(draft, origin->spot, text);
}
