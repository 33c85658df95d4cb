// The words for a map clause that the table cannot follow.
#include "openmp/map/internal.h"
#include "symbols/source.h"

#include <inttypes.h>

static Text describe_entry(const MapEntry *entry) {
  const char *name = source_if_loaded(entry->name);
  Text size = text_of_bytes(entry->end - entry->begin);
  if (entry->binding == BINDING_GLOBAL)
    return text_format("the declare-target variable '%s' (%s)", name ? name : "?", size.chars);
  if (entry->binding == BINDING_ASSOCIATED)
    return text_format("the %s at 0x%" PRIxPTR " given to omp_target_associate_ptr", size.chars,
                       entry->begin);
  Text place = source_at(source_if_loaded(entry->site));
  return text_format("%s (%s), mapped%s", source_variable_name(name, entry->begin).chars,
                     size.chars, *place.chars ? place.chars : " earlier");
}

Error *refuse_extension(const MapItem *item, const MapEntry *entry) {
  Error *error = error_new(ERROR_EXTENDS, "%s (%s) reaches beyond %s",
                           source_variable_name(item->name, item->begin).chars,
                           text_of_bytes(item->size).chars, describe_entry(entry).chars);
  return error_advise(error, "a mapping cannot grow: map the larger section first, or unmap the "
                             "smaller one before this");
}

Error *refuse_absence(const MapItem *item) {
  Error *error = error_new(ERROR_ABSENT, "%s (%s) has the present modifier, but is not mapped",
                           source_variable_name(item->name, item->begin).chars,
                           text_of_bytes(item->size).chars);
  return error_advise(error, "map it on this device first, or drop the modifier");
}

Error *refuse_impossible_size(const MapItem *item) {
  if (item->size <= PTRDIFF_MAX && item->size <= UINTPTR_MAX - item->begin) return NULL;
  Error *error =
      error_new(ERROR_INVALID, "%s has a length of %td bytes",
                source_variable_name(item->name, item->begin).chars, (ptrdiff_t)item->size);
  return error_advise(error, "check the bounds of the array section");
}

Error *refuse_null(const MapItem *item) {
  Error *error = error_new(ERROR_INVALID, "%s (%s) is to be copied, but its pointer is null",
                           source_variable_name(item->name, item->begin).chars,
                           text_of_bytes(item->size).chars);
  return error_advise(error, "allocate it on the host first");
}

// The usual way there is map(s.p[:n], s.n) round a kernel that names `s`. With clang 22 that maps
// what s.p points at, and of `s` itself only s.n.
Error *map_explain_fault(const Plan *plan, Error *error) {
  const MapItem *item = plan->partial;
  if (!item || error_kind(error) != ERROR_DEVICE) return error;
  Text name = source_variable_name(item->name, item->begin);
  Error *explained = error_new(ERROR_DEVICE, "%s, and only %s of the %s of %s are on the device",
                               error_cause(error), text_of_bytes(plan->partial_size).chars,
                               text_of_bytes(item->size).chars, name.chars);
  error_free(error);
  return error_advise(explained,
                      "map %s as a whole where its parts are first mapped: a clause for "
                      "what a member points at does not map that member",
                      name.chars);
}
