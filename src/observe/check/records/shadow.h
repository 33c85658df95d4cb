// A byte for each byte of the address space, zero at first. A page whose bytes are all the same
// costs four bytes. Any thread may call these without a lock; threads that change the same bytes at
// once leave either's value.
#pragma once

#include "base/error.h"

enum { SHADOW_PAGE = 4096, SHADOW_FIRST_LEAF = 256 };
#define SHADOW_PAGE_COUNT (((uintptr_t)1 << 48) / SHADOW_PAGE)

typedef struct {
  // For each page: the value of all its bytes or, from SHADOW_FIRST_LEAF on, the leaf that has
  // them.
  _Atomic(uint32_t) *pages;
} Shadow;

extern uint8_t *shadow_leaves; // of all shadows

MUST_USE Error *shadow_create(Shadow *shadow);
// Address space, which takes memory only where it is touched.
MUST_USE Error *shadow_reserve(size_t size, void *address_of_pointer);

static inline uintptr_t shadow_page_of(uintptr_t address) {
  return address / SHADOW_PAGE % SHADOW_PAGE_COUNT;
}

static inline uint8_t shadow_at(Shadow shadow, uintptr_t address) {
  size_t entry = shadow.pages[shadow_page_of(address)];
  if (entry < SHADOW_FIRST_LEAF) return (uint8_t)entry;
  return shadow_leaves[entry * SHADOW_PAGE + address % SHADOW_PAGE];
}

typedef struct {
  uintptr_t begin, end;
} Extent;

static inline Extent extent_of(uintptr_t begin, size_t size) {
  return (Extent){begin, begin + size};
}
static inline size_t extent_size(Extent extent) { return extent.end - extent.begin; }
static inline bool extent_holds(Extent extent, uintptr_t address) {
  return address >= extent.begin && address < extent.end;
}
static inline bool extents_overlap(Extent a, Extent b) {
  return a.begin < b.end && b.begin < a.end;
}
static inline Extent extents_common(Extent a, Extent b) {
  uintptr_t begin = MAX(a.begin, b.begin);
  return (Extent){begin, MAX(begin, MIN(a.end, b.end))};
}
static inline Extent extent_page_around(uintptr_t address) {
  return extent_of(address - address % SHADOW_PAGE, SHADOW_PAGE);
}

// Neighbours with one value.
typedef struct {
  Extent extent;
  uint8_t value;
} Run;

// The first run in `extent`; empty if that is.
Run shadow_run(Shadow shadow, Extent extent);

// The body may change the run that it is given, and anything outside `within`.
#define FOR_EACH_RUN(run, shadow, within)                                                          \
  for (Run run = shadow_run(shadow, within); extent_size(run.extent);                              \
       run = shadow_run(shadow, (Extent){run.extent.end, (within).end}))

// The bits that any of the bytes has.
uint8_t shadow_union(Shadow shadow, Extent extent);
void shadow_fill(Shadow shadow, Extent extent, uint8_t value);
// Writes only the bytes that change.
void shadow_change(Shadow shadow, Extent extent, uint8_t clear, uint8_t set);

// For a shadow that holds values of the memory itself: stores some, and compares it with them.
void shadow_store(Shadow shadow, Extent extent, uintptr_t values);
bool shadow_matches(Shadow shadow, Extent extent);
