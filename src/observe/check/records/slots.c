#include "observe/check/records/slots.h"

#include "base/range_tree.h"
#include "base/text.h"
#include "observe/check/records/state.h"

#include <inttypes.h>
#include <sys/mman.h>
#include <sys/queue.h>
#include <sys/sysinfo.h>

#define HEAP_SIZE ((size_t)1 << 41)

// Wide gaps cost a few pages for each block, so only so many blocks have them.
enum { WIDE_GAP = 512 * KIB, MOST_WIDE_BLOCKS = 1024, NARROW_GAP = 256 };
enum { RESTING_SLOTS = 16, LARGEST_KEPT_BLOCK = 256 * KIB };

typedef struct Slot {
  Extent extent, block;
  STAILQ_ENTRY(Slot) among_free;
} Slot;

static Extent heap;
static uintptr_t untouched;
static size_t memory_size, block_count;
static RangeTree slots;
static struct {
  STAILQ_HEAD(, Slot) queue; // longest unused first
  size_t count;
} free_slots[64]; // by the logarithm of their size

Error *slots_start(void) {
  if (heap.begin) return NULL;
  struct sysinfo system;
  sysinfo(&system);
  memory_size = MIN((system.totalram + system.totalswap) * system.mem_unit, HEAP_SIZE);
  for (size_t i = 0; i < COUNT_OF(free_slots); i++) STAILQ_INIT(&free_slots[i].queue);
  TRY(shadow_reserve(HEAP_SIZE, &untouched));
  heap = extent_of(untouched, HEAP_SIZE);
  return NULL;
}

bool slots_hold(uintptr_t address) { return extent_holds(heap, address); }

static Slot *make_slot(size_t size) {
  const Slot made = {extent_of(align_up(untouched, MIN(size, SHADOW_PAGE)), size)};
  if (made.extent.end > heap.end) return NULL;
  untouched = made.extent.end;
  Slot *slot = check_clone(&made, sizeof made);
  check_require(range_tree_put(&slots, made.extent.begin, slot));
  shadow_fill(states, made.extent, STATE_GAP);
  return slot;
}

static Slot *take_slot(unsigned shift) {
  Slot *slot = free_slots[shift].count > RESTING_SLOTS ? NULL : make_slot((size_t)1 << shift);
  if (slot || !free_slots[shift].count) return slot;
  slot = STAILQ_FIRST(&free_slots[shift].queue);
  STAILQ_REMOVE_HEAD(&free_slots[shift].queue, among_free);
  free_slots[shift].count--;
  return slot;
}

Error *slots_allocate(size_t size, uintptr_t *address) {
  size_t gap = MAX(size / 2, block_count < MOST_WIDE_BLOCKS ? WIDE_GAP : NARROW_GAP);
  Slot *slot = size <= memory_size ? take_slot(log2_up(size + 2 * gap)) : NULL;
  if (!slot)
    return error_new(ERROR_OUT_OF_MEMORY, "cannot allocate %s: out of memory: the machine has %s",
                     text_of_bytes(size).chars, text_of_bytes(memory_size).chars);
  size_t room_before = (extent_size(slot->extent) - size) / 2;
  room_before -= room_before % (room_before < SHADOW_PAGE ? NARROW_GAP : SHADOW_PAGE);
  slot->block = extent_of(*address = slot->extent.begin + room_before, MAX(size, 1));
  shadow_fill(states, slot->block, STATE_DEVICE);
  block_count++;
  return NULL;
}

static Slot *slot_around(uintptr_t address) {
  Slot *slot = slots_hold(address) ? range_tree_at_or_before(&slots, address).value : NULL;
  return slot && address < slot->extent.end ? slot : NULL;
}

Error *slots_release(uintptr_t address) {
  Slot *slot = slot_around(address);
  if (!slot || slot->block.begin != address)
    return error_new(ERROR_INVALID, "0x%" PRIxPTR " is not allocated on this device", address);
  const Extent pages =
      extents_common(slot->extent, (Extent){address - address % SHADOW_PAGE,
                                            align_up(slot->block.end, SHADOW_PAGE)});
  shadow_fill(states, pages, STATE_GAP);
  shadow_fill(old_values, pages, 0);
  if (extent_size(pages) > LARGEST_KEPT_BLOCK)
    madvise((void *)pages.begin, extent_size(pages), MADV_DONTNEED);
  slot->block = (Extent){0};
  block_count--;
  unsigned shift = log2_up(extent_size(slot->extent));
  STAILQ_INSERT_TAIL(&free_slots[shift].queue, slot, among_free);
  free_slots[shift].count++;
  return NULL;
}

Extent slots_extent_around(uintptr_t address) {
  const Slot *slot = slot_around(address);
  return slot ? slot->extent : (Extent){0};
}

Extent slots_block_near(uintptr_t address) {
  const Slot *slot = slot_around(address);
  return slot ? slot->block : (Extent){0};
}
