#include "runtime/memory/page_locks.h"

#include "base/range_tree.h"

typedef struct {
  Device *first_device; // which pinned it, or NULL if somebody else had
  size_t size, users;
} Pin;

// A driver pins memory for all of its devices at once, and refuses to do it twice.
typedef struct Pins {
  const Backend *backend;
  RangeTree ranges;
  struct Pins *next;
} Pins;

static Lock lock = LOCK(PAGE_LOCKS); // held while the driver is called
static Pins *all_pins;

static Error *ranges_of(const Backend *backend, RangeTree **ranges) {
  Pins *pins = all_pins;
  while (pins && pins->backend != backend) pins = pins->next;
  if (!pins) {
    if (!(pins = malloc(sizeof *pins))) return error_out_of_host_memory();
    *pins = (Pins){.backend = backend, .next = all_pins};
    all_pins = pins;
  }
  *ranges = &pins->ranges;
  return NULL;
}

// The last pinned range that has a byte in [start, start + size).
static RangeHit last_overlap(const RangeTree *ranges, uintptr_t start, size_t size) {
  RangeHit hit = range_tree_at_or_before(ranges, start + size - 1);
  return hit.found && hit.key + ((Pin *)hit.value)->size > start ? hit : (RangeHit){0};
}

static Error *unpin(Pin *pin, void *host) {
  Device *device = pin->first_device;
  free(pin);
  return device ? device->backend->page_unlock(device->handle, host) : NULL;
}

static Error *pin_range(RangeTree *ranges, Device *device, void *host, size_t size) {
  bool was_pinned = device->backend->is_page_locked(device->handle, host, size);
  Pin *pin = malloc(sizeof *pin);
  if (!pin) return error_out_of_host_memory();
  *pin = (Pin){.size = size, .users = 1};
  Error *error = was_pinned ? NULL : device->backend->page_lock(device->handle, host, size);
  if (!error && !was_pinned) pin->first_device = device;
  if (!error) error = range_tree_put(ranges, (uintptr_t)host, pin);
  return error ? error_first(error, unpin(pin, host)) : NULL;
}

Error *page_locks_add(Device *device, void *host, size_t size) {
  uintptr_t start = (uintptr_t)host;
  if (!fits_in(start, size, UINTPTR_MAX))
    return error_new(ERROR_INVALID, "%zu bytes at %p run past the end of memory", size, host);
  HOLD(&lock);
  RangeTree *ranges;
  TRY(ranges_of(device->backend, &ranges));
  RangeHit hit = last_overlap(ranges, start, size);
  if (!hit.found) return pin_range(ranges, device, host, size);
  Pin *pin = hit.value;
  if (start < hit.key || !fits_in(start - hit.key, size, pin->size))
    return error_advise(error_new(ERROR_INVALID,
                                  "%zu bytes at %p lie partly in the %zu page-locked bytes at %p",
                                  size, host, pin->size, (void *)hit.key),
                        "lock the whole range first");
  pin->users++;
  return NULL;
}

Error *page_locks_remove(Device *device, void *host) {
  HOLD(&lock);
  RangeTree *ranges;
  TRY(ranges_of(device->backend, &ranges));
  RangeHit hit = last_overlap(ranges, (uintptr_t)host, 1);
  if (!hit.found) return error_new(ERROR_INVALID, "%p is not in page-locked memory", host);
  if (--((Pin *)hit.value)->users) return NULL;
  range_tree_remove(ranges, hit.key);
  return unpin(hit.value, (void *)hit.key);
}

bool page_locks_cover(uintptr_t host, size_t size) {
  HOLD(&lock);
  for (const Pins *pins = all_pins; pins; pins = pins->next) {
    RangeHit hit = last_overlap(&pins->ranges, host, 1);
    if (hit.found && fits_in(host - hit.key, size, ((Pin *)hit.value)->size)) return true;
  }
  return false;
}
