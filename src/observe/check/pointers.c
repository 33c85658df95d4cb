#include "observe/check/pointers.h"

#include "observe/check/records/state.h"

#include <string.h>

// The search is repeated for each page that a kernel touches, so it has to be short.
enum { MOST_WORDS_SEARCHED = 4096, MOST_WORDS_OF_A_MAPPING = 256 };

static struct {
  Origin origin;
  uintptr_t value;
} arguments[32]; // the latest
static size_t argument_count;

void pointers_note_unmapped(const Origin *origin, uintptr_t value) {
  size_t slot = argument_count++ % COUNT_OF(arguments);
  arguments[slot].origin = *origin;
  arguments[slot].value = value;
}

typedef struct {
  uintptr_t address, best;
  Storage holder;
  ptrdiff_t offset;
} Search;

static bool is_better(const Search *search, uintptr_t value) {
  return value > search->best && value <= search->address &&
         (shadow_at(states, value) & STATE_GAP) == STATE_HOST;
}

static size_t search_mapping(Search *search, const Storage *mapping) {
  uintptr_t first = align_up(mapping->device, sizeof first), value;
  size_t count = (mapping->size - MIN(mapping->size, first - mapping->device)) / sizeof first;
  count = mapping->is_tracked ? MIN(count, MOST_WORDS_OF_A_MAPPING) : 0;
  for (uintptr_t at = first; at < first + count * sizeof first; at += sizeof first) {
    memcpy(&value, (void *)at, sizeof value);
    if (is_better(search, value))
      *search = (Search){search->address, value, *mapping, (ptrdiff_t)(at - mapping->device)};
  }
  return count;
}

static bool is_one_block(Extent extent) {
  FOR_EACH_RUN (run, states, extent) {
    if (!(run.value & STATE_HOST)) return false;
  }
  return true;
}

void pointers_find_source(uintptr_t address, Storage *holder, ptrdiff_t *offset) {
  Search search = {address};
  for (size_t age = 1; age <= MIN(argument_count, COUNT_OF(arguments)); age++) {
    size_t slot = (argument_count - age) % COUNT_OF(arguments);
    if (is_better(&search, arguments[slot].value))
      search = (Search){
          address, arguments[slot].value, {arguments[slot].origin, .size = sizeof(void *)}};
  }
  Extent rest = {0, UINTPTR_MAX};
  const Storage *mapping;
  for (size_t words = 0; words < MOST_WORDS_SEARCHED && (mapping = ledger_mapping_on_device(rest));
       rest.begin = mapping->device + mapping->size)
    words += 1 + search_mapping(&search, mapping);
  if (!search.best || !is_one_block((Extent){search.best, address})) return;
  *holder = search.holder;
  *offset = search.offset;
}
