#include "observe/check/races/history.h"

#include "observe/check/records/state.h"

#include <string.h>
#include <sys/mman.h>

#define ARENA_SIZE ((size_t)1 << 41)

uintptr_t *history_pages;

// Not from malloc, which the checker itself watches.
static struct {
  char *start, *untouched;
  void *unused[LARGEST_SHIFT + 1]; // lists of pages' cells, linked through their first word
  uintptr_t *pages;                // every number that has been given cells
  size_t page_count;
} arena;

Error *history_start(void) {
  TRY(shadow_reserve(SHADOW_PAGE_COUNT * sizeof *history_pages, (void *)&history_pages));
  TRY(shadow_reserve(ARENA_SIZE / SHADOW_PAGE * sizeof *arena.pages, (void *)&arena.pages));
  TRY(shadow_reserve(ARENA_SIZE, (void *)&arena.start));
  madvise(arena.start, ARENA_SIZE, MADV_HUGEPAGE);
  arena.untouched = arena.start;
  return NULL;
}

// It stands for a page that is listed but has no cells.
enum { VACANT = SHIFT_BITS };

static Cells cells_of(uintptr_t entry) {
  if (entry <= VACANT) return (Cells){0};
  unsigned shift = (entry & SHIFT_BITS) - 1;
  return (Cells){(Cell *)(entry & ~(uintptr_t)SHIFT_BITS), SHADOW_PAGE >> shift, shift};
}

static Cells take(unsigned shift) {
  Cells cells = {arena.unused[shift], SHADOW_PAGE >> shift, shift};
  if (cells.first) {
    arena.unused[shift] = *(void **)cells.first;
    return cells;
  }
  cells.first = (Cell *)arena.untouched;
  arena.untouched += cells.count * sizeof(Cell);
  if (arena.untouched > arena.start + ARENA_SIZE) check_require(error_out_of_host_memory());
  return cells;
}

static void give_back(Cells cells) {
  *(void **)cells.first = arena.unused[cells.shift];
  arena.unused[cells.shift] = cells.first;
}

static Cells refine(uintptr_t page, unsigned shift) {
  const Cells old = cells_of(history_pages[page]);
  if (old.first && old.shift <= shift) return old;
  const Cells fine = take(shift);
  if (!history_pages[page]) arena.pages[arena.page_count++] = page;
  if (old.first) {
    for (size_t i = 0; i < fine.count; i++) fine.first[i] = old.first[i >> (old.shift - shift)];
    give_back(old);
  } else {
    memset(fine.first, 0, fine.count * sizeof(Cell));
  }
  history_pages[page] = (uintptr_t)fine.first + shift + 1;
  return fine;
}

static Cells covering(Cells page, Extent extent) {
  size_t first = extent.begin % SHADOW_PAGE >> page.shift;
  size_t last = (extent.end - 1) % SHADOW_PAGE >> page.shift;
  return (Cells){page.first + first, last - first + 1, page.shift};
}

Cells history_cells(Extent extent) {
  unsigned shift = (unsigned)__builtin_ctzl(extent.begin | extent.end | 1u << LARGEST_SHIFT);
  return covering(refine(shadow_page_of(extent.begin), shift), extent);
}

void history_forget(Extent extent) {
  FOR_EACH_PAGE (part, extent) {
    uintptr_t *entry = &history_pages[shadow_page_of(part.begin)];
    const Cells page = cells_of(*entry);
    if (!page.first) continue;
    if (extent_size(part) == SHADOW_PAGE) {
      give_back(page);
      *entry = VACANT;
      continue;
    }
    const Cells cells = covering(page, part);
    memset(cells.first, 0, cells.count * sizeof(Cell));
  }
}

void history_forget_all(void) {
  while (arena.page_count) history_pages[arena.pages[--arena.page_count]] = 0;
  memset((void *)arena.unused, 0, sizeof arena.unused);
  arena.untouched = arena.start;
}

static void copy_cell(Cell cell, Extent to) {
  FOR_EACH_PAGE (part, to) {
    const Cells cells = history_cells(part);
    for (size_t i = 0; i < cells.count; i++) cells.first[i] = cell;
  }
}

void history_copy(Extent from, uintptr_t to) {
  FOR_EACH_PAGE (part, from) {
    if (!cells_of(history_pages[shadow_page_of(part.begin)]).first) continue;
    const Cells cells = history_cells(part);
    size_t size = (size_t)1 << cells.shift;
    for (size_t i = 0; i < cells.count; i++) {
      if (cells.first[i].write || cells.first[i].read)
        copy_cell(cells.first[i], extent_of(to + (part.begin - from.begin) + i * size, size));
    }
  }
}
