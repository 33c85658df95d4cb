#include "observe/check/scalars.h"

#include "base/vector.h"
#include "observe/check/access.h"
#include "observe/check/coherence.h"
#include "observe/check/records/state.h"
#include "wire/check_hooks.h"

#include <string.h>

typedef struct {
  ScalarArgument argument;
  uint8_t value[WIDEST_SCALAR];
  const char *kernel; // while it runs
  bool was_lost, is_used, has_changed;
} Scalar;

static VECTOR(Scalar) scalars;          // of the constructs that are under way
static atomic_size_t count, lost_count; // of them all, and of those that were lost already

static Extent extent_of_scalar(const Scalar *scalar) {
  return extent_of(scalar->argument.host, scalar->argument.size);
}

bool scalars_is_lost(Extent on_host) {
  if ((shadow_at(states, on_host.begin) & STATE_BAD) != STATE_LOST) return false;
  HOLD_RECORDS();
  const Storage *remnant = ledger_remnant(on_host);
  return remnant && remnant->loss.how == LOSS_PRIVATE;
}

void scalars_forget(Extent on_host) {
  if (!scalars_is_lost(on_host)) return;
  HOLD_RECORDS();
  shadow_change(states, on_host, STATE_BAD, 0);
  ledger_forget_remnants(on_host);
}

void scalars_note_argument(const ScalarArgument *argument) {
  if (!argument->host || !argument->size || argument->size > WIDEST_SCALAR) return;
  Scalar scalar = {*argument};
  memcpy(scalar.value, argument->value, argument->size);
  scalar.was_lost = scalars_is_lost(extent_of_scalar(&scalar));
  HOLD_RECORDS();
  scalar.argument.variable = ledger_intern(argument->variable);
  check_require(VECTOR_PUSH(&scalars, scalar));
  count++;
  lost_count += scalar.was_lost;
}

void scalars_start_kernel(const Event *event) {
  if (!count) return;
  HOLD_RECORDS();
  FOR_EACH (scalar, &scalars) {
    if (scalar->argument.construct_id == event->scope->id) scalar->kernel = event->launch.symbol;
  }
}

// A kernel's threads do not know their launch, so this stands for all that run the same code.
static bool is_meant(const Scalar *scalar, const char *kernel, uint32_t parameter) {
  return scalar->argument.parameter == parameter && scalar->kernel &&
         strcmp(scalar->kernel, kernel) == 0;
}

void scalars_note_use(const char *kernel, uint32_t parameter) {
  if (!lost_count) return;
  HOLD_RECORDS();
  FOR_EACH (scalar, &scalars) scalar->is_used |= is_meant(scalar, kernel, parameter);
}

void scalars_note_change(const char *kernel, uint32_t parameter) {
  HOLD_RECORDS();
  FOR_EACH (scalar, &scalars) scalar->has_changed |= is_meant(scalar, kernel, parameter);
}

static bool take(uint64_t construct_id, Scalar *taken) {
  if (!count) return false;
  HOLD_RECORDS();
  FOR_EACH (scalar, &scalars) {
    if (scalar->argument.construct_id != construct_id) continue;
    *taken = *scalar;
    *scalar = scalars.items[--scalars.count];
    count--;
    lost_count -= taken->was_lost;
    return true;
  }
  return false;
}

// A nowait region may outlast the variable, or the host may have set it since.
static bool is_as_passed(const Scalar *scalar) {
  return (shadow_union(states, extent_of_scalar(scalar)) & STATE_GAP) == STATE_HOST &&
         memcmp((void *)scalar->argument.host, scalar->value, scalar->argument.size) == 0;
}

// flang's kernels work on the runtime's copy of a wide scalar, where clang's make their own.
static bool has_changed(const Scalar *scalar, const Event *event) {
  const ScalarArgument *argument = &scalar->argument;
  if (!argument->is_by_address || !source_of_variable(argument->variable).is_fortran)
    return scalar->has_changed;
  const void *copy = (void *)event->launch.arguments[argument->parameter];
  return memcmp(copy, scalar->value, argument->size) != 0;
}

static void mark_lost(Extent extent) {
  shadow_store(old_values, extent, extent.begin);
  shadow_change(states, extent, 0, STATE_LOST);
}

// A data region's copy is no better than the host's, to which it may come back.
static void lose_in_mapping(Extent on_host, const Loss *loss) {
  Storage *mapping = ledger_mapping_on_host(loss->origin.device, on_host);
  if (!mapping || !mapping->is_tracked || mapping->host != on_host.begin ||
      mapping->size != extent_size(on_host) ||
      shadow_union(states, storage_on_device(mapping)) != (STATE_DEVICE | STATE_WATCHED))
    return;
  mapping->loss = *loss;
  mark_lost(storage_on_device(mapping));
}

static void lose(const Scalar *scalar, int device, Spot kernel) {
  const Extent on_host = extent_of_scalar(scalar);
  const Origin origin = {STORAGE_MAPPING, device, scalar->argument.variable, .spot = kernel};
  const Storage remnant = {origin,
                           on_host.begin,
                           .base = on_host.begin,
                           extent_size(on_host),
                           .loss = {LOSS_PRIVATE, false, origin, kernel},
                           stack_frame_holding(on_host.begin)};
  HOLD_RECORDS();
  coherence_settle(NULL);
  uint8_t bad = shadow_union(states, on_host) & STATE_BAD;
  if (bad && bad != STATE_LOST) return;
  mark_lost(on_host);
  ledger_add_remnant(&remnant);
  lose_in_mapping(on_host, &remnant.loss);
}

static Spot spot_of_kernel(const Event *event) {
  HOLD_RECORDS();
  return (Spot){ledger_intern(event->site), event->scope->caller};
}

void scalars_end_kernel(const Event *event) {
  for (Scalar scalar; take(event->scope->id, &scalar);) {
    if (!is_as_passed(&scalar)) continue;
    if (has_changed(&scalar, event))
      lose(&scalar, event->device, spot_of_kernel(event));
    else if (scalar.was_lost && scalar.is_used)
      access_touch_for("the kernel", spot_of_kernel(event),
                       &(Access){scalar.argument.host, scalar.argument.size});
  }
}

void scalars_end_construct(uint64_t construct_id) {
  for (Scalar scalar; take(construct_id, &scalar);) {
  }
}
