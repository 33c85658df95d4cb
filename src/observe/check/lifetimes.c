#include "observe/check/lifetimes.h"

#include "observe/check/access.h"
#include "observe/check/findings/phrases.h"
#include "observe/check/race_finder.h"
#include "observe/check/records/objects.h"
#include "observe/check/records/slots.h"
#include "observe/check/records/state.h"

#include <inttypes.h>
#include <malloc.h>

// Kernels may use what the runtime allocates, and what they allocate themselves.
void lifetimes_allocated(void *block, size_t size, const void *caller) {
  race_finder_note_block(block, size, caller);
  if (objects_are_instrumented() && !objects_device_is_running() &&
      objects_kind_at(caller) != CODE_RUNTIME)
    shadow_fill(states, extent_of((uintptr_t)block, size), STATE_HOST);
}

static void disown(Storage *mapping) {
  mapping->is_orphan = true;
  if (mapping->is_tracked) shadow_change(states, storage_on_device(mapping), STATE_VALUE, 0);
  mapping->is_tracked = false;
}

static void report_freed(const Storage *mapping, Spot spot, bool is_local) {
  const Origin *origin = &mapping->origin;
  if (report_count_repeat(FINDING_FREED_WHILE_MAPPED, spot, origin->variable)) return;
  Draft draft = {{FINDING_FREED_WHILE_MAPPED, is_local ? SEVERITY_WARNING : SEVERITY_ERROR},
                 spot,
                 .variable = origin->variable};
  draft.finding.summary.text = text_format(
      is_local ? "a clause finds the mapping of %s on device %d, a local variable that has ended"
               : "the host frees %s, which is still mapped on device %d",
      phrase_name(origin).chars, origin->device);
  phrase_add_origin(&draft, origin);
  const Text step =
      origin->kind == STORAGE_ASSOCIATION
          ? text_format("call omp_target_disassociate_ptr")
          : text_format("end the mapping, as with `target exit data map(delete: %s)`,",
                        phrase_item(origin).chars);
  draft.finding.fix = text_format("%s before %s", step.chars,
                                  is_local ? "its function returns" : "the memory is freed");
  report_file(&draft);
}

static bool disown_all(Extent extent, Storage *first) {
  bool is_mapped = false;
  HOLD_RECORDS();
  ledger_forget_remnants(extent);
  FOR_EACH_MAPPING (mapping, extent) {
    if (!mapping->is_orphan && !is_mapped) *first = *mapping;
    is_mapped |= !mapping->is_orphan;
    disown(mapping);
  }
  return is_mapped;
}

static void end_on_host(Extent extent, const void *caller) {
  const Spot spot = {.caller = caller};
  uint8_t bits = shadow_union(states, extent);
  Storage mapping;
  if (!check_holds_lock() && (bits & (STATE_SENT | STATE_FETCHED)))
    access_check_race("the host", spot, &(Access){extent.begin, extent_size(extent), caller, true},
                      1 << USE_SENDS | 1 << USE_FETCHES);
  if (!check_holds_lock() && ledger_knows_host() && disown_all(extent, &mapping))
    report_freed(&mapping, spot, false);
  if (bits) shadow_fill(states, extent, 0);
  if (bits & STATE_BAD) shadow_fill(old_values, extent, 0);
}

static Storage storage_on_device_at(uintptr_t address) {
  HOLD_RECORDS();
  const Storage *storage = ledger_device_storage(address);
  return storage ? *storage : (Storage){0};
}

static void report_bad_free(Spot spot, const Storage *storage, Text summary, Text fix) {
  if (report_count_repeat(FINDING_BAD_FREE, spot, NULL)) return;
  Draft draft = {{FINDING_BAD_FREE, .summary = {summary}, .fix = fix}, spot};
  phrase_add_origin(&draft, &storage->origin);
  report_add_detail(&draft, storage->ended,
                    text_format("%s", storage->host ? "unmapped" : "freed"));
  report_file(&draft);
}

// Outside the guarded heap, device memory is itself from malloc or from a driver, and the runtime
// frees it after its record has ended.
bool lifetimes_may_free(void *block, const void *caller) {
  uintptr_t address = (uintptr_t)block;
  bool may_be_device = slots_hold(address) || (!objects_are_instrumented() &&
                                               ledger_knows_device() && !check_holds_lock());
  const Storage storage = may_be_device ? storage_on_device_at(address) : (Storage){0};
  if (!slots_hold(address) && (storage.device != address || storage.has_ended)) {
    race_finder_note_free(block, caller);
    end_on_host(extent_of(address, malloc_usable_size(block)), caller);
    return true;
  }
  report_bad_free((Spot){.caller = caller}, &storage,
                  text_format("the host's allocator is given %s, which is on device %d",
                              phrase_name(&storage.origin).chars, storage.origin.device),
                  storage.host ? text_format("free the host's pointer, after the mapping has ended")
                               : text_format("use omp_target_free, with that device's number"));
  return false;
}

void lifetimes_unmapping(void *pages, size_t size, const void *caller) {
  end_on_host(extent_of((uintptr_t)pages, size), caller);
}

static bool end_allocation(const EventRoutine *routine) {
  HOLD_RECORDS();
  Storage *block = ledger_block(extent_of(routine->to, 1));
  if (!block || block->device != routine->to || block->has_ended ||
      block->origin.device != routine->to_device)
    return false;
  block->has_ended = true;
  block->ended = (Spot){.caller = routine->call.caller};
  return true;
}

void lifetimes_free_on_device(const EventRoutine *routine) {
  if (end_allocation(routine)) return;
  const Storage storage = storage_on_device_at(routine->to);
  Text what = text_format("0x%" PRIxPTR ", which omp_target_alloc did not return", routine->to);
  Text fix = text_format("free memory with the routine that belongs to its allocator");
  if (storage.host) {
    what = text_format("the device's copy of %s", phrase_name(&storage.origin).chars);
    fix = text_format("end the mapping with `target exit data` instead");
  } else if (storage.size && storage.device != routine->to) {
    what =
        text_format("a pointer to byte %td of a block", (ptrdiff_t)(routine->to - storage.device));
    fix = text_format("pass the pointer that omp_target_alloc returned");
  } else if (storage.has_ended) {
    what = text_format("a block that has been freed already");
    fix = text_format("free each block once");
  } else if (storage.size) {
    what = text_format("a block of device %d, and the number %d", storage.origin.device,
                       routine->to_device);
    fix = text_format("free it on the device that it came from");
  }
  report_bad_free((Spot){.caller = routine->call.caller}, &storage,
                  text_format("%s is given %s", routine->call.name, what.chars), fix);
}

void lifetimes_check_frame(int device, uintptr_t host, Spot spot) {
  check_lock();
  Storage *mapping = ledger_mapping_on_host(device, extent_of(host, 1)), dead = {0};
  if (mapping && !mapping->is_orphan && frame_has_ended(mapping->frame)) {
    dead = *mapping;
    disown(mapping);
    shadow_change(states, storage_on_host(mapping), STATE_VALUE, 0);
  }
  check_unlock();
  if (dead.size) report_freed(&dead, spot, true);
}

// Its mappings stay in the records, since they have leaked, but for those of its own variables.
void lifetimes_end_object(Extent object) {
  HOLD_RECORDS();
  for (Storage *variable; (variable = ledger_mapping_on_device(object));)
    ledger_remove_mapping(variable, (Spot){0});
  FOR_EACH_MAPPING (mapping, object) {
    disown(mapping);
    mapping->is_orphan = mapping->origin.kind == STORAGE_VARIABLE;
  }
  ledger_forget_remnants(object);
  shadow_fill(states, object, 0);
}

static void report_leak(const Storage *storage) {
  const Origin *origin = &storage->origin;
  if (report_count_repeat(FINDING_LEAK, origin->spot, origin->variable)) return;
  Draft draft = {{FINDING_LEAK, SEVERITY_WARNING}, origin->spot, true, origin->variable};
  draft.finding.summary.text = text_format(
      "%s (%s) is still %s on device %d at exit", phrase_name(origin).chars,
      text_of_bytes(storage->size).chars, storage->host ? "mapped" : "allocated", origin->device);
  draft.finding.fix = text_format("release it with omp_target_free");
  if (storage->host) {
    phrase_add_origin(&draft, origin);
    report_add_detail(&draft, storage->entered_again, text_format("entered again"));
    draft.finding.fix =
        text_format("match each entry with a `target exit data map(release: %s)`, or end them all "
                    "with map(delete: %s)",
                    phrase_item(origin).chars, phrase_item(origin).chars);
  }
  report_file(&draft);
}

static Storage next_of(Storage *(*find)(Extent), const Storage *previous) {
  HOLD_RECORDS();
  const Storage *next = find((Extent){previous->device + previous->size, UINTPTR_MAX});
  return next ? *next : (Storage){0};
}

void lifetimes_report_leaks(void) {
  for (Storage each = {0}; (each = next_of(ledger_mapping_on_device, &each)).size;)
    if (each.origin.kind == STORAGE_MAPPING && !each.is_orphan) report_leak(&each);
  for (Storage each = {0}; (each = next_of(ledger_block, &each)).size;)
    if (!each.has_ended) report_leak(&each);
}
