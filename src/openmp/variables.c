#include "openmp/variables.h"

#include "openmp/map/inspect.h"
#include "platform/segment.h"
#include "runtime/stream/transfer.h"
#include "symbols/source.h"

#include <string.h>

// The pointer through which device code reaches a `link` variable is the runtime's to set.
static bool is_variable(const CountedMapping *listed) {
  const Mapping *mapping = &listed->mapping;
  return listed->binding == BINDING_GLOBAL && !segment_is_read_only(mapping->host) &&
         !text_ends_with(mapping->name, REFERENCE_POINTER_SUFFIX);
}

Error *variables_exist(Target *target, bool *exist) {
  CountedMappings mappings = {0};
  Error *error = map_list(target->table, &mappings);
  *exist = false;
  FOR_EACH (listed, &mappings) *exist |= is_variable(listed);
  VECTOR_FREE(&mappings);
  return error;
}

static Error *compare(const Target *target, const Mapping *mapping, bool *differs) {
  char chunk[16 * KIB];
  for (size_t done = 0; done < mapping->size && !*differs; done += sizeof chunk) {
    size_t size = MIN(sizeof chunk, mapping->size - done);
    TRY(transfer(place_on_host(chunk), (Place){target->device, mapping->device + done}, size));
    *differs = memcmp(chunk, (void *)(mapping->host + done), size) != 0;
  }
  return NULL;
}

Error *variables_find_difference(Target *target, Text *name) {
  CountedMappings mappings = {0};
  Error *error = map_list(target->table, &mappings);
  bool differs = false;
  *name = (Text){""};
  FOR_EACH (listed, &mappings) {
    if (!error && is_variable(listed)) error = compare(target, &listed->mapping, &differs);
    if (!differs) continue;
    *name = source_variable_name(listed->mapping.name, listed->mapping.host);
    break;
  }
  VECTOR_FREE(&mappings);
  return error;
}
