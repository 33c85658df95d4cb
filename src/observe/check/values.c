#include "observe/check/values.h"

#include "observe/check/records/objects.h"
#include "observe/check/records/slots.h"
#include "observe/check/records/state.h"
#include "wire/fortran_section.h"

#include <stdlib.h>
#include <string.h>

static bool is_device_address(uintptr_t value) {
  return slots_hold(value) || (!(value >> 48) && objects_kind_at((void *)value) == CODE_DEVICE);
}

// A pointer has one value for each side. The host has no use for the device's, and a kernel misses
// the host's only if that has moved on to other data.
static bool pointers_agree(uintptr_t on_host, uintptr_t on_device, bool device_asks) {
  if (!is_device_address(on_device) || is_device_address(on_host)) return false;
  const Storage *target = device_asks ? ledger_device_storage(on_device) : NULL;
  return !target || !target->host || on_device - target->device == on_host - target->host;
}

// Spares the elements of most arrays the search below.
static bool may_be_bound(uintptr_t value) { return llabs((int64_t)value) < (int64_t)1 << 32; }

// The bounds of a Fortran array that is not allocated mean nothing, yet the host copies them with
// the rest of its descriptor.
static bool is_unused_bound(const Storage *mapping, uintptr_t word) {
  enum { HEAD = sizeof(FortranDescriptor), EACH = sizeof(FortranDimension) };
  for (size_t back = HEAD; back < HEAD + FORTRAN_MOST_RANK * EACH && back <= word - mapping->host;
       back += sizeof word) {
    FortranDescriptor on_host, on_device;
    memcpy(&on_host, (void *)(word - back), HEAD);
    if (on_host.version != FORTRAN_DESCRIPTOR_VERSION) continue;
    memcpy(&on_device, (void *)(word - back - mapping->host + mapping->device), HEAD);
    return back < HEAD + (size_t)on_host.rank * EACH && !on_host.base && !on_device.base;
  }
  return false;
}

// `unit` lies in one aligned word of the host's.
static bool agree(const Storage *mapping, Extent unit, bool device_asks) {
  uintptr_t shift = mapping->device - mapping->host, on_host, on_device;
  if (memcmp((void *)unit.begin, (void *)(unit.begin + shift), extent_size(unit)) == 0) return true;
  uintptr_t word = unit.begin - unit.begin % sizeof word;
  if (word < mapping->host || word + sizeof word > mapping->host + mapping->size) return false;
  memcpy(&on_host, (void *)word, sizeof on_host);
  memcpy(&on_device, (void *)(word + shift), sizeof on_device);
  return pointers_agree(on_host, on_device, device_asks) ||
         (may_be_bound(on_device) && is_unused_bound(mapping, word));
}

// The end of the leading bytes for which `agree` gives `wanted`, four at a time.
static uintptr_t skip(const Storage *mapping, Extent on_host, bool device_asks, bool wanted) {
  uintptr_t at = on_host.begin;
  while (at < on_host.end) {
    const Extent unit = {at, MIN(on_host.end, align_up(at + 1, sizeof(uint32_t)))};
    if (agree(mapping, unit, device_asks) != wanted) break;
    at = unit.end;
  }
  return at;
}

// The other side is watched again, since its next write will make a difference.
static void freshen(const Storage *mapping, Extent on_host, bool on_device) {
  const Extent sides[] = {on_host, storage_to_device(mapping, on_host)};
  shadow_change(states, sides[on_device], STATE_BAD, STATE_WATCHED);
  shadow_change(states, sides[!on_device], 0, STATE_WATCHED);
}

void values_freshen_where_equal(const Storage *mapping, Extent on_host, bool on_device) {
  const Extent side = on_device ? storage_to_device(mapping, on_host) : on_host;
  FOR_EACH_RUN (run, states, side) {
    if ((run.value & STATE_BAD) != STATE_STALE) continue;
    Extent rest = on_device ? storage_to_host(mapping, run.extent) : run.extent;
    while ((rest.begin = skip(mapping, rest, on_device, false)) < rest.end) {
      const Extent equal = {rest.begin, skip(mapping, rest, on_device, true)};
      freshen(mapping, equal, on_device);
      rest.begin = equal.end;
    }
  }
}

static const Storage *mend(Extent extent) {
  shadow_change(states, extent, STATE_BAD, STATE_WATCHED);
  return NULL;
}

static bool holds_poison(Extent extent) {
  for (uintptr_t at = extent.begin; at < extent.end; at++)
    if (*(const uint8_t *)at != POISON) return false;
  return true;
}

// Whoever wrote unseen may have left some values as they were, so one change condemns the page.
static bool was_overwritten(Extent page) {
  FOR_EACH_RUN (run, states, page) {
    if ((run.value & STATE_STALE) && !shadow_matches(old_values, run.extent)) return true;
  }
  return false;
}

static const Storage *explain_on_host(Run run) {
  const Extent first = extent_of(run.extent.begin, 1);
  bool is_stale = (run.value & STATE_BAD) == STATE_STALE;
  FOR_EACH_MAPPING (mapping, first) {
    if (!mapping->is_tracked) continue;
    if (is_stale ? state_is_own(shadow_at(states, storage_to_device(mapping, first).begin))
                 : mapping->loss.how != LOSS_NONE)
      return mapping;
  }
  return is_stale ? NULL : ledger_remnant(first);
}

static const Storage *confirm_stale(const Storage *mapping, Run *run, bool on_device) {
  if (!mapping->is_tracked) return mend(run->extent);
  const Extent on_host = on_device ? storage_to_host(mapping, run->extent) : run->extent;
  uintptr_t different = skip(mapping, on_host, on_device, true);
  run->extent.begin += different - on_host.begin;
  if (different < on_host.end) return mapping;
  freshen(mapping, on_host, on_device);
  return NULL;
}

const Storage *values_confirm(Run *run) {
  bool on_device = run->value & STATE_DEVICE;
  const Storage *storage =
      on_device ? ledger_device_storage(run->extent.begin) : explain_on_host(*run);
  if (!storage || (!on_device && frame_has_ended(storage->frame))) return mend(run->extent);
  const Extent whole = on_device ? storage_on_device(storage) : storage_on_host(storage);
  run->extent = extents_common(run->extent, whole);
  if ((run->value & STATE_BAD) == STATE_UNDEFINED)
    return holds_poison(run->extent) ? storage : mend(run->extent);

  const Extent pages = {extent_page_around(run->extent.begin).begin,
                        extent_page_around(run->extent.end - 1).end};
  if (was_overwritten(extents_common(pages, whole))) return mend(extents_common(pages, whole));
  return (run->value & STATE_BAD) == STATE_LOST ? storage : confirm_stale(storage, run, on_device);
}
