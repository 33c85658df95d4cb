#include "observe/check/coherence.h"

#include "observe/check/records/state.h"
#include "observe/check/regions.h"
#include "observe/check/values.h"
#include "platform/lock.h"

#include <string.h>

typedef struct {
  uintptr_t address; // the first that was written in its page
  const void *caller;
} Write;

// The pages that have WRITTEN bytes, with a lock of their own so that kernels seldom wait.
static struct {
  Lock lock;
  Write *writes;
  atomic_size_t count;
  _Atomic(bool) *page_is_listed;
} pending = {LOCK(CHECK_WRITES)};

Error *coherence_start(void) {
  TRY(shadow_reserve(((size_t)1 << 30) * sizeof(Write), (void *)&pending.writes));
  return shadow_reserve(SHADOW_PAGE_COUNT, (void *)&pending.page_is_listed);
}

static void list_page(Write write) {
  _Atomic(bool) *is_listed = &pending.page_is_listed[shadow_page_of(write.address)];
  if (*is_listed || atomic_exchange(is_listed, true)) return;
  HOLD(&pending.lock);
  pending.writes[pending.count++] = write;
}

static Write take_page(void) {
  HOLD(&pending.lock);
  const Write write = pending.writes[--pending.count];
  pending.page_is_listed[shadow_page_of(write.address)] = false;
  return write;
}

void coherence_note_write(Extent extent, const void *caller) {
  FOR_EACH_RUN (run, states, extent) {
    if (!(run.value & (STATE_WATCHED | STATE_BAD))) continue;
    shadow_fill(states, run.extent, (run.value & ~STATE_VALUE) | STATE_WRITTEN);
    for (uintptr_t at = run.extent.begin; at < run.extent.end; at = extent_page_around(at).end)
      list_page((Write){at, caller});
  }
}

// WATCHED stays as it is, and so tells an old copy from a value of this side's own.
static void mark_stale(Run run) {
  shadow_store(old_values, run.extent, run.extent.begin);
  shadow_fill(states, run.extent, (run.value & ~STATE_BAD) | STATE_STALE);
}

void coherence_outdate(const Storage *mapping, Extent on_host, bool supersedes) {
  const Extent extent =
      storage_to_device(mapping, extents_common(on_host, storage_on_host(mapping)));
  FOR_EACH_RUN (run, states, extent) {
    bool is_kept = (run.value & STATE_BAD) == STATE_UNDEFINED || (run.value & STATE_WRITTEN) ||
                   (state_is_own(run.value) && !supersedes);
    if (!is_kept) mark_stale(run);
  }
}

static void settle_on_host(Extent written, Write first) {
  FOR_EACH_MAPPING (mapping, written) {
    if (!mapping->is_tracked || frame_has_ended(mapping->frame)) continue;
    coherence_outdate(mapping, written, true);
    bool is_known = extent_holds(storage_on_host(mapping), first.address);
    mapping->host_write = (Spot){.caller = is_known ? first.caller : NULL};
  }
}

// Another device's copy stays good: devices often work on copies of their own.
static void settle_on_device(Extent written, const Spot *kernel) {
  for (Storage *mapping; (mapping = ledger_mapping_on_device(written));
       written.begin = mapping->device + mapping->size) {
    if (!mapping->is_tracked) continue;
    if (kernel) mapping->device_write = *kernel;
    const Extent extent =
        storage_to_host(mapping, extents_common(written, storage_on_device(mapping)));
    if (kernel) regions_claim(USE_COMPUTES, extent, *kernel, mapping);
    FOR_EACH_RUN (run, states, extent) {
      if (!(run.value & STATE_WRITTEN)) mark_stale(run);
    }
  }
}

// Kernels on other threads may go on listing pages, so this takes only as many as it finds.
void coherence_settle(const Spot *kernel) {
  for (size_t left = pending.count; left; left--) {
    const Write first = take_page();
    const Extent page = extent_page_around(first.address);
    FOR_EACH_RUN (run, states, page) {
      if (!(run.value & STATE_WRITTEN)) continue;
      shadow_fill(states, run.extent, run.value & ~STATE_WRITTEN);
      if (run.value & STATE_DEVICE)
        settle_on_device(run.extent, kernel);
      else
        settle_on_host(run.extent, first);
    }
  }
}

void coherence_settle_now(void) {
  HOLD_RECORDS();
  coherence_settle(NULL);
}

void coherence_poison(Extent extent) {
  memset((void *)extent.begin, POISON, extent_size(extent));
  shadow_fill(states, extent, STATE_DEVICE | STATE_WATCHED | STATE_UNDEFINED);
}

// A constructor has run on each side, and the pointers that it stored are rightly different.
static bool looks_like_pointer(uintptr_t address, Extent within) {
  uintptr_t value = 0;
  address -= address % sizeof value;
  if (address >= within.begin && address + sizeof value <= within.end)
    memcpy(&value, (void *)address, sizeof value);
  return value >> 32 && !(value >> 48);
}

// The host's copy has been watched since its object was loaded, if that is instrumented.
static void begin_variable(const Storage *variable) {
  const Extent on_host = storage_on_host(variable), on_device = storage_on_device(variable);
  shadow_fill(states, on_device, STATE_DEVICE | STATE_WATCHED);
  FOR_EACH_RUN (run, states, on_host) {
    if (run.value != STATE_HOST) continue;
    coherence_outdate(variable, run.extent, true);
    const Extent written = storage_to_device(variable, run.extent);
    for (uintptr_t at = written.begin; at < written.end; at += sizeof at)
      if (looks_like_pointer(at, on_device))
        shadow_change(states, extents_common(written, extent_of(at, sizeof at)), STATE_BAD, 0);
  }
}

void coherence_begin(const Storage *mapping) {
  coherence_settle(NULL);
  if (mapping->origin.kind == STORAGE_VARIABLE) {
    begin_variable(mapping);
    return;
  }
  shadow_change(states, storage_on_host(mapping), 0, STATE_WATCHED);
  shadow_change(states, storage_on_device(mapping), 0, STATE_WATCHED);
}

// Returns whether the host misses anything that this device wrote.
static bool discard_device_values(const Storage *mapping) {
  bool is_missed = false;
  FOR_EACH_RUN (own, states, storage_on_device(mapping)) {
    if (!state_is_own(own.value)) continue;
    const Extent extent = storage_to_host(mapping, own.extent);
    values_freshen_where_equal(mapping, extent, false);
    FOR_EACH_RUN (run, states, extent) {
      if ((run.value & STATE_BAD) != STATE_STALE) continue;
      shadow_fill(states, run.extent, run.value | STATE_LOST);
      is_missed = true;
    }
  }
  return is_missed;
}

static bool is_mapped_elsewhere(const Storage *ending) {
  FOR_EACH_MAPPING (mapping, storage_on_host(ending)) {
    if (mapping != ending) return true;
  }
  return false;
}

void coherence_end(Storage *mapping, Spot spot) {
  const Extent on_host = storage_on_host(mapping);
  coherence_settle(NULL);
  if (discard_device_values(mapping))
    mapping->loss = (Loss){LOSS_UNMAPPED, false, mapping->origin, mapping->device_write, spot};
  if (!is_mapped_elsewhere(mapping)) shadow_change(states, on_host, STATE_WATCHED, 0);
  if (!(shadow_union(states, on_host) & STATE_BAD)) {
    shadow_fill(old_values, on_host, 0);
    ledger_forget_remnants(on_host);
  } else if (mapping->loss.how) {
    if (!mapping->frame.slot) mapping->frame = stack_frame_holding(mapping->host);
    ledger_add_remnant(mapping);
  }
}
