// malloc and free. Grains are claimed by setting their bits, so there is no lock for lanes in
// lockstep to hang on, and freed neighbours merge by themselves.
//
// A block that fits lies inside one page, near the heap's start. A larger one takes whole pages,
// near its end.
#include "device/support/services.h"

typedef struct {
  _Alignas(16) uint64_t grains;
  uint64_t padding; // the bytes that alignment has left unused before this header
} Header;

enum { PAGE_GRAINS = HEAP_PAGE / HEAP_GRAIN };
static const uint64_t NOWHERE = UINT64_MAX, ALL_GRAINS = UINT64_MAX;

static volatile char mark __asm__(HEAP_MARK);

static uint64_t *bits_of(uint64_t page) { return (uint64_t *)__ferry_services.heap_bits + page; }

static uint64_t used_in(uint64_t page) {
  return __scoped_atomic_load_n(bits_of(page), __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE);
}

// Fails if the page is no longer as `used` says.
static bool claim(uint64_t page, uint64_t used, uint64_t grains) {
  return __scoped_atomic_compare_exchange_n(bits_of(page), &used, used | grains, false,
                                            __ATOMIC_ACQUIRE, __ATOMIC_RELAXED,
                                            __MEMORY_SCOPE_DEVICE);
}

static void release(uint64_t page, uint64_t grains) {
  __scoped_atomic_fetch_and(bits_of(page), ~grains, __ATOMIC_RELEASE, __MEMORY_SCOPE_DEVICE);
}

static void release_pages(uint64_t first, uint64_t count) {
  for (uint64_t page = first; page < first + count; page++) release(page, ALL_GRAINS);
}

static uint64_t run_of(uint64_t grains) { return ALL_GRAINS >> (PAGE_GRAINS - grains); }
static uint64_t pages_for(uint64_t grains) { return (grains + PAGE_GRAINS - 1) / PAGE_GRAINS; }

// A bit for each place at which that many grains are free.
static uint64_t places_for(uint64_t used, uint64_t grains) {
  uint64_t places = ~used;
  for (uint64_t known = 1, step; known < grains; known += step) {
    step = known < grains - known ? known : grains - known;
    places &= places >> step;
  }
  return places;
}

// Threads start at different pages of the first eighth, so that few compete for a word and the rest
// of the heap stays whole.
static uint64_t first_page_to_try(void) {
  uint32_t thread = gpu_block_id(0) * gpu_block_size(0) + gpu_thread_id(0);
  return thread % (uint32_t)(__ferry_services.heap_page_count / 8 + 1);
}

// These two return the number of the first grain.
static uint64_t claim_small(uint64_t grains) {
  uint64_t count = __ferry_services.heap_page_count, page = first_page_to_try();
  for (uint64_t full = 0; full < count;) {
    uint64_t used = used_in(page), places = places_for(used, grains);
    if (!places) {
      full++;
      page = page + 1 < count ? page + 1 : 0;
      continue;
    }
    unsigned place = (unsigned)__builtin_ctzll(places);
    if (claim(page, used, run_of(grains) << place)) return page * PAGE_GRAINS + place;
  }
  return NOWHERE;
}

static bool claim_pages(uint64_t first, uint64_t count) {
  uint64_t claimed = 0;
  while (claimed < count && claim(first + claimed, 0, ALL_GRAINS)) claimed++;
  if (claimed < count) release_pages(first, claimed);
  return claimed == count;
}

// A thread that loses a race may have passed pages that others then gave back, so it looks again.
static uint64_t claim_large(uint64_t pages) {
  for (bool has_lost = true; has_lost;) {
    has_lost = false;
    for (uint64_t page = __ferry_services.heap_page_count, empty = 0; page-- > 0;) {
      empty = used_in(page) ? 0 : empty + 1;
      if (empty < pages) continue;
      if (claim_pages(page, pages)) return page * PAGE_GRAINS;
      has_lost = true;
      empty = 0;
    }
  }
  return NOWHERE;
}

__attribute__((noinline)) void *malloc(size_t size) {
  (void)mark;
  if (size >= __ferry_services.heap_page_count * HEAP_PAGE) return NULL;
  uint64_t grains = (sizeof(Header) + size + HEAP_GRAIN - 1) / HEAP_GRAIN;
  uint64_t first = grains <= PAGE_GRAINS ? claim_small(grains) : claim_large(pages_for(grains));
  if (first == NOWHERE) return NULL;
  Header *header = (Header *)(__ferry_services.heap_pages + first * HEAP_GRAIN);
  *header = (Header){grains};
  return header + 1;
}

__attribute__((noinline)) void free(void *memory) {
  (void)mark;
  if (!memory) return;
  const Header *header = (Header *)memory - 1;
  uint64_t first = ((uintptr_t)header - header->padding - __ferry_services.heap_pages) / HEAP_GRAIN;
  if (header->grains <= PAGE_GRAINS)
    release(first / PAGE_GRAINS, run_of(header->grains) << first % PAGE_GRAINS);
  else
    release_pages(first / PAGE_GRAINS, pages_for(header->grains));
}

// The optimizer must not see a header being reached from outside the block that it knows of.
static OUT_OF_LINE void *align_block(char *memory, size_t alignment) {
  Header *header = (Header *)memory - 1;
  size_t padding = -(uintptr_t)memory & (alignment - 1);
  // NOLINTNEXTLINE(clang-analyzer-security.ArrayBound): malloc has put a header before the block
  ((Header *)(memory + padding))[-1] = (Header){header->grains, padding};
  return memory + padding;
}

OVERRIDABLE OUT_OF_LINE void *aligned_alloc(size_t alignment, size_t size) {
  if (__builtin_popcountll(alignment) != 1 || (size | alignment) > SIZE_MAX / 2) return NULL;
  char *memory = malloc(size + alignment);
  return memory ? align_block(memory, alignment) : NULL;
}

OVERRIDABLE OUT_OF_LINE size_t malloc_usable_size(void *memory) {
  if (!memory) return 0;
  const Header *header = (Header *)memory - 1;
  return header->grains * HEAP_GRAIN - sizeof(Header) - header->padding;
}
