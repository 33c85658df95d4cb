#include "observe/check/access.h"

#include "base/range_tree.h"
#include "observe/check/coherence.h"
#include "observe/check/copies.h"
#include "observe/check/pointers.h"
#include "observe/check/races/touches.h"
#include "observe/check/records/objects.h"
#include "observe/check/records/state.h"
#include "observe/check/values.h"
#include "openmp/registry.h"

enum { LARGEST_SCALAR = 16 };

// A loop with a mistake makes it for every element, so each thread remembers its latest verdicts.
typedef struct {
  const void *caller;
  uintptr_t page;
  unsigned generation;
  uint8_t state;
  _Atomic(uint64_t) *count;
} Verdict;

static _Thread_local Verdict verdicts[4];
static atomic_uint generation;

void access_forget_verdicts(void) { generation++; }

static Extent extent_of_access(const Access *access) {
  return extent_of(access->address, MIN(access->size, UINTPTR_MAX - access->address));
}

static void blame(Mistake *mistake, FindingKind kind, Run run, const Storage *storage) {
  mistake->kind = kind;
  mistake->state = run.value;
  if (!storage) return;
  mistake->storage = *storage;
  // A scalar that the program's code uses is named by its start, whichever of its bytes is at
  // fault.
  bool is_scalar = mistake->access.caller && mistake->access.size <= LARGEST_SCALAR &&
                   kind != FINDING_OUT_OF_BOUNDS;
  uintptr_t at = is_scalar ? mistake->access.address : run.extent.begin;
  mistake->offset = (ptrdiff_t)(at - (run.value & STATE_DEVICE ? storage->device : storage->host));
}

static void blame_host_pointer(Mistake *mistake, Run run) {
  const Extent first = extent_of(run.extent.begin, 1);
  FOR_EACH_MAPPING (mapping, first) {
    blame(mistake, FINDING_HOST_POINTER, run, mapping);
    return;
  }
  blame(mistake, FINDING_HOST_POINTER, run, NULL);
  pointers_find_source(mistake->access.address, &mistake->storage, &mistake->offset);
}

static uint8_t foreign_bit(const Access *access) {
  if (registry_requirements() & REQUIRES_UNIFIED_MEMORY) return 0;
  return access->is_device ? STATE_HOST : STATE_DEVICE;
}

// Each range's size. The runtime's own table is out of reach, since its lock comes before the
// records'.
static RangeTree page_locked;

void access_open_to_kernels(uintptr_t host, size_t size) {
  if (size)
    check_require(range_tree_put(&page_locked, host, (void *)size));
  else
    range_tree_remove(&page_locked, host);
}

static bool is_page_locked(uintptr_t host, size_t size) {
  RangeHit hit = range_tree_at_or_before(&page_locked, host);
  return hit.found && fits_in(host - hit.key, size, (size_t)hit.value);
}

bool access_is_closed_to_kernels(uintptr_t host, size_t size) {
  HOLD_RECORDS();
  const Access access = {host, size, .is_device = true};
  uint8_t bits = shadow_union(states, extent_of_access(&access));
  return (bits & foreign_bit(&access)) && !(bits & STATE_DEVICE) && !is_page_locked(host, size);
}

static bool is_trespass(Mistake *mistake) {
  const Access *access = &mistake->access;
  const Extent extent = extent_of_access(access);
  FOR_EACH_RUN (run, states, extent) {
    if (!(run.value & foreign_bit(access))) continue;
    if (!(run.value & STATE_DEVICE) && is_page_locked(run.extent.begin, extent_size(run.extent)))
      continue;
    if (!(run.value & STATE_DEVICE))
      blame_host_pointer(mistake, run);
    else
      blame(mistake, access->is_device ? FINDING_OUT_OF_BOUNDS : FINDING_DEVICE_POINTER, run,
            ledger_device_storage(access->address));
    return true;
  }
  return false;
}

static bool is_race(Mistake *mistake, unsigned uses) {
  const Extent extent = extent_of_access(&mistake->access);
  if (!regions_find_race(extent, uses, &mistake->claim)) return false;
  blame(mistake, FINDING_NOWAIT_RACE, (Run){extents_common(extent, mistake->claim.on_host)},
        &mistake->claim.storage);
  return true;
}

static bool is_host_race(Mistake *mistake, uint8_t bits) {
  const Access *access = &mistake->access;
  if (access->is_device || !(bits & (STATE_FETCHED | (access->is_write ? STATE_SENT : 0))))
    return false;
  return is_race(mistake, 1 << USE_FETCHES | (access->is_write ? 1 << USE_SENDS : 0));
}

static FindingKind kind_of_bad_read(Run run, const Storage *storage) {
  uint8_t bad = run.value & STATE_BAD;
  if (bad == STATE_UNDEFINED) return FINDING_UNINITIALIZED_READ;
  if (bad == STATE_LOST && storage->loss.how == LOSS_PRIVATE) return FINDING_LOST_WRITE;
  return run.value & STATE_DEVICE ? FINDING_STALE_DEVICE_READ : FINDING_STALE_HOST_READ;
}

// Undefined bytes count only if they are all that is read: a struct may have padding, or members
// that are not in use yet.
static bool reads_bad_value(Mistake *mistake, bool tolerates_undefined) {
  const Extent extent = extent_of_access(&mistake->access);
  FOR_EACH_RUN (found, states, extent) {
    uint8_t bad = found.value & STATE_BAD;
    if (bad == STATE_UNDEFINED &&
        (tolerates_undefined || extent_size(found.extent) < extent_size(extent)))
      continue;
    Run run = found;
    const Storage *storage = bad ? values_confirm(&run) : NULL;
    if (!storage) continue;
    blame(mistake, kind_of_bad_read(run, storage), run, storage);
    return true;
  }
  return false;
}

static _Atomic(uint64_t) *judge(const char *agent, Spot spot, const Access *access,
                                bool tolerates_undefined) {
  uint8_t bits = shadow_union(states, extent_of_access(access));
  // What the host left on a part of the stack that now holds a kernel's frames.
  if (access->is_device && !(bits & STATE_GAP)) {
    shadow_change(states, extent_of_access(access), UINT8_MAX, 0);
    return NULL;
  }
  uint8_t doubts =
      foreign_bit(access) | STATE_FETCHED | (access->is_write ? STATE_SENT : STATE_BAD);
  if (!(bits & doubts)) return NULL;
  Mistake mistake = {.access = *access, spot, agent};
  check_lock();
  bool is_mistake = is_trespass(&mistake) || is_host_race(&mistake, bits) ||
                    (!access->is_write && reads_bad_value(&mistake, tolerates_undefined));
  check_unlock();
  return is_mistake ? explain(&mistake) : NULL;
}

static const char *agent_of(const Access *access) {
  return access->is_device ? "the kernel" : "the host";
}

static void judge_code(const Access *access, uint8_t state) {
  Verdict *verdict = &verdicts[(uintptr_t)access->caller / 4 % COUNT_OF(verdicts)];
  Verdict now = {access->caller, access->address / SHADOW_PAGE, generation, state};
  if (verdict->caller == now.caller && verdict->page == now.page &&
      verdict->generation == now.generation && verdict->state == state) {
    ++*verdict->count;
    return;
  }
  now.count = judge(agent_of(access), (Spot){.caller = access->caller}, access, false);
  if (now.count) *verdict = now;
}

// Most that come here are the first write to their bytes.
void access_touch(const Access *access) {
  const Extent extent = extent_of_access(access);
  const Run run = shadow_run(states, extent);
  bool is_plain_write =
      access->is_write && run.extent.end == extent.end &&
      (run.value & ~STATE_VALUE) == (access->is_device ? STATE_DEVICE : STATE_HOST);
  if (!is_plain_write) judge_code(access, run.value);
  if (access->is_write) coherence_note_write(extent, access->caller);
}

void access_touch_in_library(const void *address, size_t size, bool is_write, const void *caller) {
  CodeKind kind = objects_kind_at(caller);
  if (size && (kind == CODE_HOST || kind == CODE_DEVICE))
    access_touch(&(Access){(uintptr_t)address, size, caller, is_write, kind == CODE_DEVICE});
  if (kind == CODE_DEVICE) touches_range_hook((uintptr_t)address, size, is_write, caller);
}

static void follow_copy(Spot spot, const Access *read, uintptr_t to) {
  const Extent from = extent_of_access(read);
  if (!(shadow_union(states, from) & STATE_UNDEFINED)) {
    coherence_note_write(extent_of(to, read->size), spot.caller);
    return;
  }
  HOLD_RECORDS();
  copies_follow_plain(from, to, spot);
}

// Bytes that have been blamed once are not followed any further.
void access_copy(const Access *read, uintptr_t to) {
  const Spot spot = {.caller = read->caller};
  const Access write = {to, read->size, read->caller, true, read->is_device};
  bool is_blamed = judge(agent_of(read), spot, read, false);
  judge(agent_of(read), spot, &write, false);
  if (is_blamed)
    coherence_note_write(extent_of_access(&write), read->caller);
  else
    follow_copy(spot, read, to);
}

void access_copy_for(const char *agent, Spot spot, const Access *read, const Access *write) {
  if (read) judge(agent, spot, read, true);
  judge(agent, spot, write, true);
  if (read)
    follow_copy(spot, read, write->address);
  else
    coherence_note_write(extent_of_access(write), spot.caller);
}

void access_touch_for(const char *agent, Spot spot, const Access *access) {
  judge(agent, spot, access, false);
  if (access->is_write) coherence_note_write(extent_of_access(access), spot.caller);
}

void access_check_race(const char *agent, Spot spot, const Access *access, unsigned uses) {
  Mistake mistake = {.access = *access, spot, agent};
  check_lock();
  bool is_mistake = is_race(&mistake, uses);
  check_unlock();
  if (is_mistake) explain(&mistake);
}
