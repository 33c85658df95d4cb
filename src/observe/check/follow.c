#include "observe/check/follow.h"

#include "observe/check/access.h"
#include "observe/check/coherence.h"
#include "observe/check/copies.h"
#include "observe/check/lifetimes.h"
#include "observe/check/mpi/requests.h"
#include "observe/check/pointers.h"
#include "observe/check/race_finder.h"
#include "observe/check/races/outstanding.h"
#include "observe/check/records/objects.h"
#include "observe/check/records/slots.h"
#include "observe/check/records/state.h"
#include "observe/check/repeats.h"
#include "observe/check/routines.h"
#include "observe/check/scalars.h"
#include "observe/check/sections.h"
#include "openmp/map/inspect.h"
#include "openmp/target.h"
#include "runtime/memory/pool.h"
#include "symbols/demangle.h"

#include <errno.h>
#include <sys/uio.h>
#include <unistd.h>

static Spot spot_of(const Event *event) {
  return (Spot){ledger_intern(event->site), event->scope->caller};
}

static Origin origin_of(const Event *event, const char *variable) {
  return (Origin){STORAGE_MAPPING, event->device, ledger_intern(variable),
                  .construct = event->scope->kind, spot_of(event)};
}

static Error *allocate_slot(size_t size, uintptr_t *address) {
  HOLD_RECORDS();
  TRY(slots_allocate(size, address));
  ledger_forget_blocks(slots_extent_around(*address));
  return NULL;
}

static Error *allocate_guarded(size_t size, uintptr_t *address) {
  TRY(allocate_slot(size, address));
  outstanding_note_allocation(extent_of(*address, size));
  return NULL;
}

// omp_target_free must not take a mapping's memory from under it.
static Error *release_guarded(uintptr_t address) {
  HOLD_RECORDS();
  const Storage *user = ledger_device_storage(address);
  if (user && !user->has_ended && user->origin.kind != STORAGE_ASSOCIATION)
    return error_new(ERROR_INVALID, "that is not one of its blocks");
  return slots_release(address);
}

static void open_device(int number) {
  static const PoolSubstitute guarded = {allocate_guarded, release_guarded};
  Target *target = target_numbered(number);
  const DeviceInfo *info = &target->device->info;
  if (!objects_are_instrumented() || info->runs_grids || !info->host_addressable) {
    report_sighting(objects_are_instrumented() ? SAW_OTHER_DEVICE : SAW_PLAIN_CODE);
    return;
  }
  report_sighting(SAW_TRACKED_DEVICE);
  if (registry_requirements() & REQUIRES_UNIFIED_MEMORY) report_sighting(SAW_UNIFIED_MEMORY);
  check_lock();
  check_require(slots_start());
  check_unlock();
  pool_substitute(target->device->pool, &guarded);
  map_table_keep_entries_apart(target->table);
  state_track(number);
  race_finder_take_over(target);
}

static void add_variable(int device, const Mapping *bound) {
  const Text encoded = text_format(";%s;unknown;0;0;;", demangle(bound->name).chars);
  HOLD_RECORDS();
  const Storage *known = ledger_mapping_on_device(extent_of(bound->device, 1));
  if (known) return;
  coherence_begin(ledger_add_mapping(&(Storage){
      {STORAGE_VARIABLE, device, ledger_intern(encoded.chars)},
      bound->host,
      bound->device,
      bound->host,
      bound->size,
      .is_tracked = true,
  }));
}

static void load_image(int device) {
  if (!objects_end_loading()) {
    if (state_is_tracked(device)) report_sighting(SAW_PLAIN_CODE);
    return;
  }
  CountedMappings all = {0};
  if (state_is_tracked(device)) check_require(map_list(target_numbered(device)->table, &all));
  FOR_EACH (each, &all) {
    const Mapping *mapping = &each->mapping;
    if (mapping->name && objects_kind_at((void *)mapping->device) == CODE_DEVICE)
      add_variable(device, mapping);
  }
  VECTOR_FREE(&all);
}

// Data that only the device uses may be mapped from an address with no memory behind it.
static bool can_be_read(Extent extent) {
  char byte;
  const struct iovec ours = {&byte, 1}, last = {(void *)(extent.end - 1), 1};
  return extent_size(extent) <= SHADOW_PAGE || (shadow_at(states, extent.end - 1) & STATE_HOST) ||
         process_vm_readv(getpid(), &ours, 1, &last, 1, 0) == 1 || errno != EFAULT;
}

static void begin_mapping(const Event *event) {
  const Extent on_host = extent_of(event->data.host, event->data.size);
  outstanding_note_mapped(event->device, on_host, event->data.device);
  bool has_shadow = state_is_tracked(event->device) && can_be_read(on_host);
  const Frame frame =
      event->scope->kind == CONSTRUCT_TARGET ? (Frame){0} : stack_frame_holding(on_host.begin);
  HOLD_RECORDS();
  const Storage *mapping = ledger_add_mapping(&(Storage){
      origin_of(event, event->data.variable), on_host.begin, event->data.device, on_host.begin,
      event->data.size, event->scope->id, .frame = frame, .is_tracked = has_shadow});
  if (!state_is_tracked(event->device)) return;
  shadow_fill(states, slots_block_near(mapping->device), STATE_GAP);
  coherence_poison(storage_on_device(mapping));
  if (has_shadow) coherence_begin(mapping);
}

static void end_mapping(const Event *event) {
  outstanding_note_unmapped(event->device, extent_of(event->data.host, event->data.size),
                            event->data.device);
  HOLD_RECORDS();
  Storage *mapping = ledger_mapping_on_device(extent_of(event->data.device, 1));
  if (!mapping) return;
  if (mapping->is_tracked) coherence_end(mapping, spot_of(event));
  ledger_remove_mapping(mapping, spot_of(event));
}

// A synchronous construct runs on the host's behalf, and has to wait for nowait regions as it does.
static void check_clause(const Event *event, const EventClause *clause, Spot spot) {
  ConstructKind kind = event->scope->kind;
  sections_check(event, clause, spot);
  if (!clause->device || !clause->size || clause->is_attachment) return;
  if (kind == CONSTRUCT_TARGET || kind == CONSTRUCT_ENTER_DATA) {
    lifetimes_check_frame(event->device, clause->host, spot);
    return;
  }
  bool fetches = (clause->flags & MAP_FROM) && (kind == CONSTRUCT_UPDATE || clause->count == 1);
  if (fetches && !regions_is_running_one())
    access_check_race("a copy to the host", spot, &(Access){clause->host, clause->size, NULL, true},
                      1 << USE_COMPUTES);
}

static void read_clauses(const Event *event) {
  check_lock();
  const Spot spot = spot_of(event);
  coherence_settle(NULL);
  check_unlock();
  access_forget_verdicts();
  for (size_t i = 0; i < event->clauses.count; i++)
    check_clause(event, &event->clauses.items[i], spot);
}

// A struct's first item names it but has no direction, and those of its members follow.
static void learn_from_clause(const Event *event, const EventClause *clause) {
  if (clause->is_attachment || clause->is_private) return;
  if (event->scope->kind == CONSTRUCT_TARGET) {
    const Origin origin = origin_of(event, clause->variable);
    if (!clause->device && !clause->size) pointers_note_unmapped(&origin, clause->host);
    race_finder_note_clause(&origin, clause);
  }
  Storage *mapping =
      clause->size ? ledger_mapping_on_host(event->device, extent_of(clause->host, 1)) : NULL;
  if (!mapping) return;
  if (mapping->construct_id != event->scope->id) {
    if (event->scope->kind == CONSTRUCT_ENTER_DATA) mapping->entered_again = spot_of(event);
    return;
  }
  mapping->origin.flags |= clause->flags & (MAP_TO | MAP_FROM | MAP_ALWAYS);
  if (clause->host != mapping->host || clause->size != mapping->size) return;
  if (!*source_of_variable(mapping->origin.variable).name.chars)
    mapping->origin.variable = ledger_intern(clause->variable);
  if (ledger_intern(clause->variable) != mapping->origin.variable) return;
  mapping->origin.flags |= clause->flags & MAP_IMPLICIT;
  mapping->base = clause->base;
}

static void learn_from_clauses(const Event *event) {
  HOLD_RECORDS();
  for (size_t i = 0; i < event->clauses.count; i++)
    learn_from_clause(event, &event->clauses.items[i]);
}

static void pass_value(const Event *event) {
  HOLD_RECORDS();
  const Origin origin = origin_of(event, event->data.variable);
  if (shadow_at(states, event->data.host) & STATE_HOST)
    pointers_note_unmapped(&origin, event->data.host);
}

static Rows rows_of(const Event *event) {
  return event->data.rows ? *event->data.rows : (Rows){.size = event->data.size, .count = 1};
}

// Returns whether the copy belongs to a mapping, as that of a private variable does not.
static bool follow_rows(const Event *event, Spot spot) {
  const Rows rows = rows_of(event);
  HOLD_RECORDS();
  Storage *mapping = ledger_mapping_on_device(extent_of(event->data.device, 1));
  if (!mapping) return false;
  for (size_t row = 0; row < rows.count; row++) {
    const Transfer transfer = {extent_of(event->data.host + row * rows.host_pitch, rows.size),
                               event->data.to_device, event->scope->kind == CONSTRUCT_UPDATE, spot};
    if (transfer.to_device) requests_note_upload(transfer.on_host, spot);
    if (mapping->is_tracked)
      copies_follow_transfer(mapping, &transfer);
    else if (transfer.to_device)
      coherence_note_write(storage_to_device(mapping, transfer.on_host), NULL);
    if (mapping->is_tracked && !event->data.rows)
      regions_claim(transfer.to_device ? USE_SENDS : USE_FETCHES, transfer.on_host, spot, mapping);
  }
  return true;
}

static void copy_beside_kernels(const Event *event, Spot spot) {
  const Rows rows = rows_of(event);
  for (size_t row = 0; row < rows.count; row++)
    race_finder_note_copy(event->scope->kind, spot,
                          extent_of(event->data.device + row * rows.device_pitch, rows.size),
                          event->data.to_device);
}

static void copy(const Event *event) {
  const Extent on_host = extent_of(event->data.host, event->data.size);
  check_lock();
  const Origin origin = origin_of(event, event->data.variable);
  check_unlock();
  if (event->data.to_device && !event->data.is_strided) repeats_note_upload(&origin, on_host);
  if (!state_is_tracked(event->device)) return;
  if (!event->data.is_strided && !regions_is_running_one() &&
      (shadow_union(states, on_host) & (STATE_FETCHED | STATE_SENT)))
    access_check_race(
        event->data.to_device ? "a copy to the device" : "a copy to the host", origin.spot,
        &(Access){on_host.begin, event->data.size, NULL, !event->data.to_device}, 1 << USE_FETCHES);
  copy_beside_kernels(event, origin.spot);
  if (follow_rows(event, origin.spot) || !event->data.to_device) return;
  access_copy_for("firstprivate", origin.spot,
                  scalars_is_lost(on_host) ? NULL : &(Access){on_host.begin, event->data.size},
                  &(Access){event->data.device, event->data.size, NULL, true, true});
}

// The CPU device's kernels run between the two events.
static void start_kernel(const Event *event) {
  objects_enter_device();
  if (!state_is_tracked(event->device)) return;
  stack_mark_as_host(event->launch.frame);
  scalars_start_kernel(event);
  HOLD_RECORDS();
  race_finder_note_launch(spot_of(event));
}

static void end_kernel(const Event *event) {
  objects_leave_device();
  if (!state_is_tracked(event->device)) return;
  scalars_end_kernel(event);
  stack_unmark();
  HOLD_RECORDS();
  const Spot kernel = spot_of(event);
  coherence_settle(&kernel);
}

// The program cannot go on. It ends here, rather than say the same again and dump core.
static void fail(const Event *event) {
  ErrorKind cause = error_kind(event->failure);
  if (cause != ERROR_EXTENDS && cause != ERROR_ABSENT) return;
  check_lock();
  Draft draft = {{cause == ERROR_EXTENDS ? FINDING_EXTENDS_MAPPING : FINDING_NOT_PRESENT},
                 spot_of(event)};
  check_unlock();
  draft.finding.summary.text =
      text_format("on device %d, %s", event->device, error_cause(event->failure));
  draft.finding.fix = text_format("%s", error_remedy(event->failure));
  report_file(&draft);
  report_end_program(&draft);
}

// The Offload API's devices need not be OpenMP's, and CUDA's kernels run on none that is tracked.
static bool is_followed(const Event *event) {
  if (event->device == EVENT_HOST || event->api == API_OPENMP) return true;
  return event->api == API_CUDA &&
         (event->kind == EVENT_ROUTINE_BEGAN || event->kind == EVENT_ROUTINE_ENDED);
}

static void receive(const Event *event) {
  if (!is_followed(event)) return;
  switch (event->kind) {
  case EVENT_DEVICE_OPENED: open_device(event->device); break;
  case EVENT_IMAGE_LOADED: load_image(event->device); break;
  case EVENT_VALUE_PASSED: pass_value(event); break;
  case EVENT_CLAUSES_READ: read_clauses(event); break;
  case EVENT_MAPPED: begin_mapping(event); break;
  case EVENT_CLAUSES_MAPPED: learn_from_clauses(event); break;
  case EVENT_COPY: copy(event); break;
  case EVENT_LAUNCH: start_kernel(event); break;
  case EVENT_LAUNCH_QUEUED: end_kernel(event); break;
  case EVENT_UNMAPPED: end_mapping(event); break;
  case EVENT_CONSTRUCT_ENDED: scalars_end_construct(event->scope->id); break;
  case EVENT_FAILED: fail(event); break;
  case EVENT_ROUTINE_BEGAN: routines_begin(event->routine); break;
  case EVENT_ROUTINE_ENDED: routines_end(event->routine); break;
  case EVENT_REFUSED: report_sighting(SAW_HOST_FALLBACK); break;
  case EVENT_COPY_FINISHED:
    if (!event->data.to_device && !event->data.is_strided)
      repeats_note_download(event->device, extent_of(event->data.host, event->data.size));
    break;
  default: break;
  }
}

void follow_events(void) {
  static Subscriber subscriber = {receive};
  event_subscribe(&subscriber, EVENT_ALL);
}
