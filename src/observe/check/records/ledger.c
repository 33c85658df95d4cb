#include "observe/check/records/ledger.h"

#include "base/range_tree.h"
#include "observe/check/records/slots.h"
#include "observe/check/records/state.h"
#include "openmp/target.h"

#include <search.h>
#include <string.h>

static RangeTree by_host[MOST_TARGETS], by_device, blocks, remnants;
static int device_limit;
static atomic_size_t host_record_count;
static atomic_bool knows_device;

static int compare_strings(const void *left, const void *right) { return strcmp(left, right); }

const char *ledger_intern(const char *string) {
  static void *strings;
  if (!string) return NULL;
  const char **known = (const char **)tfind(string, &strings, compare_strings);
  if (known) return *known;
  const char *copy = check_clone(string, strlen(string) + 1);
  if (!tsearch(copy, &strings, compare_strings)) check_require(error_out_of_host_memory());
  return copy;
}

static Storage *first_overlap(const RangeTree *tree, Extent extent) {
  if (extent.begin >= extent.end) return NULL;
  RangeHit hit = range_tree_at_or_before(tree, extent.begin);
  if (hit.found && extent.begin - hit.key < ((Storage *)hit.value)->size) return hit.value;
  hit = range_tree_at_or_after(tree, extent.begin);
  return hit.found && hit.key < extent.end ? hit.value : NULL;
}

static Storage *put(RangeTree *tree, uintptr_t key, const Storage *storage) {
  knows_device = true;
  Storage *kept = check_clone(storage, sizeof *storage);
  check_require(range_tree_put(tree, key, kept));
  return kept;
}

bool ledger_knows_host(void) { return host_record_count; }
bool ledger_knows_device(void) { return knows_device; }
int ledger_device_limit(void) { return device_limit; }

// Another thread may announce a new mapping of some data before the end of the old one is told.
Storage *ledger_add_mapping(const Storage *mapping) {
  RangeTree *tree = &by_host[mapping->origin.device];
  for (Storage *old; (old = first_overlap(tree, storage_on_host(mapping)));) {
    old->is_tracked = false;
    range_tree_remove(tree, old->host);
  }
  Storage *kept = put(tree, mapping->host, mapping);
  check_require(range_tree_put(&by_device, kept->device, kept));
  device_limit = MAX(device_limit, mapping->origin.device + 1);
  host_record_count++;
  return kept;
}

void ledger_remove_mapping(Storage *mapping, Spot spot) {
  RangeTree *tree = &by_host[mapping->origin.device];
  if (range_tree_get(tree, mapping->host) == mapping) range_tree_remove(tree, mapping->host);
  if (range_tree_get(&by_device, mapping->device) == mapping)
    range_tree_remove(&by_device, mapping->device);
  mapping->ended = spot;
  mapping->has_ended = true;
  if (mapping->origin.kind == STORAGE_MAPPING && slots_hold(mapping->device))
    ledger_add_block(mapping);
  host_record_count--;
  free(mapping);
}

Storage *ledger_mapping_on_device(Extent extent) { return first_overlap(&by_device, extent); }

Storage *ledger_mapping_on_host(int device, Extent extent) {
  return first_overlap(&by_host[device], extent);
}

Storage *ledger_add_block(const Storage *block) {
  ledger_forget_blocks(storage_on_device(block));
  return put(&blocks, block->device, block);
}

Storage *ledger_block(Extent extent) { return first_overlap(&blocks, extent); }

void ledger_forget_blocks(Extent extent) {
  for (Storage *block; (block = ledger_block(extent)); free(block))
    range_tree_remove(&blocks, block->device);
}

Storage *ledger_device_storage(uintptr_t address) {
  const Extent tries[] = {extent_of(address, 1), slots_extent_around(address)};
  Storage *found = ledger_mapping_on_device(tries[0]);
  for (size_t i = 0; !found && i < COUNT_OF(tries); i++) found = ledger_block(tries[i]);
  return found ? found : ledger_mapping_on_device(tries[1]);
}

static void keep_remnant(Storage remnant, Extent part) {
  if (part.begin >= part.end) return;
  remnant.host = part.begin;
  remnant.size = extent_size(part);
  put(&remnants, remnant.host, &remnant);
  host_record_count++;
}

void ledger_add_remnant(const Storage *remnant) {
  const Storage added = *remnant; // which may be one that it replaces
  ledger_forget_remnants(storage_on_host(&added));
  keep_remnant(added, storage_on_host(&added));
}

Storage *ledger_remnant(Extent extent) { return first_overlap(&remnants, extent); }

void ledger_forget_remnants(Extent extent) {
  for (Storage *old; (old = ledger_remnant(extent)); free(old)) {
    range_tree_remove(&remnants, old->host);
    host_record_count--;
    keep_remnant(*old, (Extent){old->host, extent.begin});
    keep_remnant(*old, (Extent){extent.end, old->host + old->size});
  }
}
