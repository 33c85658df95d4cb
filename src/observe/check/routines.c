#include "observe/check/routines.h"

#include "observe/check/access.h"
#include "observe/check/coherence.h"
#include "observe/check/copies.h"
#include "observe/check/lifetimes.h"
#include "observe/check/records/objects.h"
#include "observe/check/records/state.h"
#include "observe/check/repeats.h"

static Origin origin_of(const EventRoutine *routine, StorageKind kind) {
  return (Origin){kind, routine->to_device, .spot = {.caller = routine->call.caller}};
}

// A copy between a mapping's two addresses is an update by another name.
static bool follow_as_update(const EventRoutine *routine) {
  bool to_device = routine->from_device == EVENT_HOST;
  const Extent on_host = extent_of(to_device ? routine->from : routine->to, routine->size);
  const Extent on_device = extent_of(to_device ? routine->to : routine->from, routine->size);
  HOLD_RECORDS();
  coherence_settle(NULL);
  Storage *mapping = ledger_mapping_on_device(on_device);
  if (!mapping || !mapping->is_tracked || on_device.begin < mapping->device ||
      on_device.end > mapping->device + mapping->size ||
      storage_to_host(mapping, on_device).begin != on_host.begin)
    return false;
  copies_follow_transfer(mapping,
                         &(Transfer){on_host, to_device, true, {.caller = routine->call.caller}});
  return true;
}

static void follow_row(const EventRoutine *row) {
  bool is_fill = row->kind == ROUTINE_FILL;
  if (!is_fill && follow_as_update(row)) return;
  const Access read = {row->from, row->size, NULL, false, row->from_device != EVENT_HOST};
  const Access write = {row->to, row->size, NULL, true, row->to_device != EVENT_HOST};
  access_copy_for(row->call.name, (Spot){.caller = row->call.caller}, is_fill ? NULL : &read,
                  &write);
}

// `part` has the dimensions from `depth` inwards. The rows are the innermost.
static void follow_rectangle(EventRoutine part, size_t depth) {
  const Axis axis = depth < part.axis_count ? part.axes[depth] : part.rows;
  if (!axis.count) return;
  part.size /= axis.count;
  for (size_t i = 0; i < axis.count; i++, part.to += axis.to_pitch, part.from += axis.from_pitch)
    if (depth < part.axis_count)
      follow_rectangle(part, depth + 1);
    else
      follow_row(&part);
}

// A queued copy is left out. Its bytes then count as written by code that is not instrumented.
static void move(const EventRoutine *routine) {
  if (routine->is_queued) return;
  if (routine->kind == ROUTINE_COPY && !routine->is_strided && routine->from_device == EVENT_HOST &&
      routine->to_device != EVENT_HOST) {
    Origin origin = origin_of(routine, STORAGE_ALLOCATION);
    origin.construct = CONSTRUCT_UPDATE;
    repeats_note_upload(&origin, extent_of(routine->from, routine->size));
  }
  if (!objects_are_instrumented() || !state_is_tracked(routine->to_device) ||
      !state_is_tracked(routine->from_device))
    return;
  if (routine->is_strided)
    follow_rectangle(*routine, 0);
  else
    follow_row(routine);
  if (routine->to_device != EVENT_HOST) coherence_settle_now();
}

void routines_begin(const EventRoutine *routine) {
  access_forget_verdicts();
  if (routine->kind == ROUTINE_FREE) lifetimes_free_on_device(routine);
  if (routine->kind == ROUTINE_COPY || routine->kind == ROUTINE_FILL) move(routine);
}

static void allocate(const EventRoutine *routine) {
  ledger_add_block(&(Storage){origin_of(routine, STORAGE_ALLOCATION), .device = routine->to,
                              .size = routine->size});
  if (state_is_tracked(routine->to_device)) coherence_poison(extent_of(routine->to, routine->size));
}

// The routine refuses what is mapped already. The two copies need not agree at first, and the
// host's may be only an address, so their states are not kept together.
static void associate(const EventRoutine *routine) {
  if (ledger_mapping_on_host(routine->to_device, extent_of(routine->from, routine->size)) ||
      ledger_mapping_on_device(extent_of(routine->to, routine->size)))
    return;
  bool is_tracked = state_is_tracked(routine->to_device) &&
                    shadow_union(states, extent_of(routine->from, routine->size)) & STATE_HOST &&
                    !(shadow_union(states, extent_of(routine->to, routine->size)) & STATE_HOST) &&
                    shadow_at(states, routine->from + routine->size - 1) & STATE_HOST &&
                    shadow_at(states, routine->to) & STATE_DEVICE;
  const Storage *mapping = ledger_add_mapping(&(Storage){origin_of(routine, STORAGE_ASSOCIATION),
                                                         routine->from, routine->to, routine->from,
                                                         routine->size, .is_tracked = is_tracked});
  if (is_tracked) coherence_begin(mapping);
}

// The device's memory lives on, so nothing is lost yet.
static void disassociate(const EventRoutine *routine) {
  Storage *mapping = ledger_mapping_on_host(routine->to_device, extent_of(routine->from, 1));
  if (!mapping || mapping->origin.kind != STORAGE_ASSOCIATION || mapping->host != routine->from)
    return;
  coherence_settle(NULL);
  if (mapping->is_tracked) shadow_change(states, storage_on_host(mapping), STATE_VALUE, 0);
  ledger_remove_mapping(mapping, (Spot){0});
}

void routines_end(const EventRoutine *routine) {
  HOLD_RECORDS();
  if (routine->kind == ROUTINE_ALLOCATE && routine->to) allocate(routine);
  if (routine->kind == ROUTINE_PAGE_LOCK) access_open_to_kernels(routine->to, routine->size);
  if (routine->kind == ROUTINE_PAGE_UNLOCK) access_open_to_kernels(routine->to, 0);
  if (routine->kind == ROUTINE_ASSOCIATE) associate(routine);
  if (routine->kind == ROUTINE_DISASSOCIATE) disassociate(routine);
}
