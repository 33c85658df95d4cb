#include "observe/check/records/shadow.h"

#include "base/log.h"
#include "base/text.h"
#include "platform/lock.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { MOST_LEAVES = 1 << 26 };

uint8_t *shadow_leaves;

static struct {
  Lock lock;
  uint32_t next_new;
  uint32_t *unused; // a stack apart from the leaves, which a late reader may still look at
  size_t unused_count;
} leaves = {LOCK(CHECK_SHADOW), SHADOW_FIRST_LEAF};

Error *shadow_reserve(size_t size, void *address_of_pointer) {
  void *memory =
      mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (memory == MAP_FAILED)
    return error_advise(error_new(ERROR_OUT_OF_MEMORY, "cannot reserve %s of address space: %s",
                                  text_of_bytes(size).chars, strerror(errno)),
                        "lift `ulimit -v`, and do not set vm.overcommit_memory to 2");
  madvise(memory, size, MADV_DONTDUMP);
  madvise(memory, size, MADV_NOHUGEPAGE);
  memcpy(address_of_pointer, (void *)&memory, sizeof memory);
  return NULL;
}

Error *shadow_create(Shadow *shadow) {
  if (!shadow_leaves) {
    TRY(shadow_reserve((MOST_LEAVES + (size_t)1) * SHADOW_PAGE, (void *)&shadow_leaves));
    TRY(shadow_reserve(MOST_LEAVES * sizeof *leaves.unused, (void *)&leaves.unused));
  }
  return shadow_reserve(SHADOW_PAGE_COUNT * sizeof *shadow->pages, (void *)&shadow->pages);
}

static uint8_t *leaf_bytes(uint32_t leaf) { return shadow_leaves + (size_t)leaf * SHADOW_PAGE; }

static uint32_t take_leaf(void) {
  HOLD(&leaves.lock);
  if (leaves.unused_count) return leaves.unused[--leaves.unused_count];
  if (leaves.next_new < MOST_LEAVES) return leaves.next_new++;
  log_line("error: the checker's records have reached their limit of %s. Check a smaller input.",
           text_of_bytes((uint64_t)MOST_LEAVES * SHADOW_PAGE).chars);
  abort();
}

static void give_back(uint32_t entry) {
  if (entry < SHADOW_FIRST_LEAF) return;
  HOLD(&leaves.lock);
  leaves.unused[leaves.unused_count++] = entry;
}

static _Atomic(uint32_t) *entry_of(Shadow shadow, uintptr_t address) {
  return &shadow.pages[shadow_page_of(address)];
}

static uint8_t *writable(Shadow shadow, uintptr_t address) {
  uint32_t entry = *entry_of(shadow, address);
  while (entry < SHADOW_FIRST_LEAF) {
    uint32_t leaf = take_leaf();
    memset(leaf_bytes(leaf), (int)entry, SHADOW_PAGE);
    if (atomic_compare_exchange_strong(entry_of(shadow, address), &entry, leaf))
      entry = leaf;
    else
      give_back(leaf);
  }
  return leaf_bytes(entry) + address % SHADOW_PAGE;
}

static size_t in_page(uintptr_t at, uintptr_t end) {
  return MIN(end - at, SHADOW_PAGE - at % SHADOW_PAGE);
}

static size_t count_leading(const uint8_t *bytes, size_t size, uint8_t value) {
  size_t count = 0;
  for (uint64_t word; count + sizeof word <= size; count += sizeof word) {
    memcpy(&word, bytes + count, sizeof word);
    if (word != value * (UINT64_MAX / UINT8_MAX)) break;
  }
  while (count < size && bytes[count] == value) count++;
  return count;
}

Run shadow_run(Shadow shadow, Extent extent) {
  uintptr_t at = extent.begin;
  if (at >= extent.end) return (Run){{at, at}};
  uint8_t value =
      shadow_at(shadow, at++); // the run has this byte even if another thread changes it
  while (at < extent.end) {
    uint32_t entry = *entry_of(shadow, at);
    size_t size = in_page(at, extent.end), same = entry == value ? size : 0;
    if (entry >= SHADOW_FIRST_LEAF)
      same = count_leading(leaf_bytes(entry) + at % SHADOW_PAGE, size, value);
    at += same;
    if (same < size) break;
  }
  return (Run){{extent.begin, at}, value};
}

uint8_t shadow_union(Shadow shadow, Extent extent) {
  uint8_t bits = 0;
  FOR_EACH_RUN (run, shadow, extent) bits |= run.value;
  return bits;
}

void shadow_fill(Shadow shadow, Extent extent, uint8_t value) {
  for (uintptr_t at = extent.begin, size; at < extent.end; at += size) {
    size = in_page(at, extent.end);
    if (*entry_of(shadow, at) == value) continue;
    if (size == SHADOW_PAGE)
      give_back(atomic_exchange(entry_of(shadow, at), value));
    else
      memset(writable(shadow, at), value, size);
  }
}

void shadow_change(Shadow shadow, Extent extent, uint8_t clear, uint8_t set) {
  FOR_EACH_RUN (run, shadow, extent) {
    uint8_t value = (run.value & ~clear) | set;
    if (value != run.value) shadow_fill(shadow, run.extent, value);
  }
}

void shadow_store(Shadow shadow, Extent extent, uintptr_t values) {
  for (uintptr_t at = extent.begin, size; at < extent.end; at += size) {
    const uint8_t *bytes = (const uint8_t *)values + (at - extent.begin);
    size = in_page(at, extent.end);
    if (count_leading(bytes, size, *bytes) == size)
      shadow_fill(shadow, extent_of(at, size), *bytes);
    else
      memcpy(writable(shadow, at), bytes, size);
  }
}

bool shadow_matches(Shadow shadow, Extent extent) {
  for (uintptr_t at = extent.begin, size; at < extent.end; at += size) {
    uint32_t entry = *entry_of(shadow, at);
    size = in_page(at, extent.end);
    if (entry < SHADOW_FIRST_LEAF
            ? count_leading((const uint8_t *)at, size, (uint8_t)entry) < size
            : memcmp(leaf_bytes(entry) + at % SHADOW_PAGE, (void *)at, size) != 0)
      return false;
  }
  return true;
}
