#include "observe/check/routines.h"

#include "observe/check/access.h"
#include "observe/check/coherence.h"
#include "observe/check/copies.h"
#include "observe/check/follow.h"
#include "observe/check/lifetimes.h"
#include "observe/check/objects.h"
#include "observe/check/repeats.h"
#include "observe/check/state.h"

static Origin origin_of(const EventRoutine *call, StorageKind kind) {
  return (Origin){kind, call->to_device, .spot = {.caller = call->caller}};
}

// A copy between a mapping's two addresses is an update by another name.
static bool follow_as_update(const EventRoutine *call) {
  bool to_device = call->from_device == EVENT_HOST;
  const Extent on_host = extent_of(to_device ? call->from : call->to, call->size);
  const Extent on_device = extent_of(to_device ? call->to : call->from, call->size);
  HOLD_RECORDS();
  coherence_settle(NULL);
  Storage *mapping = ledger_mapping_on_device(on_device);
  if (!mapping || !mapping->is_tracked || on_device.begin < mapping->device ||
      on_device.end > mapping->device + mapping->size ||
      storage_to_host(mapping, on_device).begin != on_host.begin)
    return false;
  copies_follow_transfer(mapping, &(Transfer){on_host, to_device, true, {.caller = call->caller}});
  return true;
}

// A rectangle is left out. Its bytes then count as written by code that is not instrumented.
static void move(const EventRoutine *call) {
  bool is_fill = call->kind == ROUTINE_FILL;
  if (call->is_strided) return;
  if (!is_fill && call->from_device == EVENT_HOST && call->to_device != EVENT_HOST) {
    Origin origin = origin_of(call, STORAGE_ALLOCATION);
    origin.construct = CONSTRUCT_UPDATE;
    repeats_note_upload(&origin, extent_of(call->from, call->size));
  }
  if (!objects_are_instrumented() || !follow_tracks(call->to_device) ||
      !follow_tracks(call->from_device) || (!is_fill && follow_as_update(call)))
    return;
  const Access read = {call->from, call->size, NULL, false, call->from_device != EVENT_HOST};
  const Access write = {call->to, call->size, NULL, true, call->to_device != EVENT_HOST};
  access_copy_for(call->name, (Spot){.caller = call->caller}, is_fill ? NULL : &read, &write);
  if (!write.is_device) return;
  HOLD_RECORDS();
  coherence_settle(NULL);
}

void routines_begin(const EventRoutine *call) {
  access_forget_verdicts();
  if (call->kind == ROUTINE_FREE) lifetimes_free_on_device(call);
  if (call->kind == ROUTINE_COPY || call->kind == ROUTINE_FILL) move(call);
}

static void allocate(const EventRoutine *call) {
  ledger_add_block(
      &(Storage){origin_of(call, STORAGE_ALLOCATION), .device = call->to, .size = call->size});
  if (follow_tracks(call->to_device)) coherence_poison(extent_of(call->to, call->size));
}

// The routine refuses what is mapped already. The two copies need not agree at first, and the
// host's may be only an address, so their states are not kept together.
static void associate(const EventRoutine *call) {
  if (ledger_mapping_on_host(call->to_device, extent_of(call->from, call->size)) ||
      ledger_mapping_on_device(extent_of(call->to, call->size)))
    return;
  bool is_tracked = follow_tracks(call->to_device) &&
                    shadow_union(states, extent_of(call->from, call->size)) & STATE_HOST &&
                    !(shadow_union(states, extent_of(call->to, call->size)) & STATE_HOST) &&
                    shadow_at(states, call->from + call->size - 1) & STATE_HOST &&
                    shadow_at(states, call->to) & STATE_DEVICE;
  const Storage *mapping =
      ledger_add_mapping(&(Storage){origin_of(call, STORAGE_ASSOCIATION), call->from, call->to,
                                    call->from, call->size, .is_tracked = is_tracked});
  if (is_tracked) coherence_begin(mapping);
}

// The device's memory lives on, so nothing is lost yet.
static void disassociate(const EventRoutine *call) {
  Storage *mapping = ledger_mapping_on_host(call->to_device, extent_of(call->from, 1));
  if (!mapping || mapping->origin.kind != STORAGE_ASSOCIATION || mapping->host != call->from)
    return;
  coherence_settle(NULL);
  if (mapping->is_tracked) shadow_change(states, storage_on_host(mapping), STATE_VALUE, 0);
  ledger_remove_mapping(mapping, (Spot){0});
}

void routines_end(const EventRoutine *call) {
  HOLD_RECORDS();
  if (call->kind == ROUTINE_ALLOCATE && call->to) allocate(call);
  if (call->kind == ROUTINE_ASSOCIATE) associate(call);
  if (call->kind == ROUTINE_DISASSOCIATE) disassociate(call);
}
