// One write and one read of each location that a kernel has touched. A page's locations are as
// large as its smallest access, up to 8 bytes. Everything here needs the kernels' lock.
#pragma once

#include "observe/check/races/order.h"
#include "observe/check/records/shadow.h"

// An access: its Time, with two flags and the low bits of its code's address. 0 stands for none.
typedef uint64_t Stamp;
#define STAMP_ATOMIC (TICK / 2)
#define STAMP_DISPLACED (TICK / 4) // a plain write in the place of the read
#define STAMP_CODE (STAMP_DISPLACED - 1)

typedef struct {
  Stamp write, read;
} Cell;

enum { LARGEST_SHIFT = 3, SHIFT_BITS = 7 };

// For each page 0, or the address of its cells plus one more than the logarithm of their size.
extern NEAR uintptr_t *history_pages;

MUST_USE Error *history_start(void);

// The one cell of an aligned access, or NULL if its page has cells of another size or none.
static inline Cell *history_cell(uintptr_t address, unsigned shift) {
  uintptr_t page = history_pages[shadow_page_of(address)] - (shift + 1);
  if (UNLIKELY((page & SHIFT_BITS) | (address & ((1u << shift) - 1)))) return NULL;
  Cell *cell = (Cell *)page + (address % SHADOW_PAGE >> shift);
  ASSUME(cell);
  return cell;
}

typedef struct {
  Cell *first;
  size_t count;
  unsigned shift;
} Cells;

#define FOR_EACH_PAGE(part, extent)                                                                \
  for (Extent part = extents_common(extent, extent_page_around((extent).begin));                   \
       extent_size(part); part = extents_common(extent, extent_of(part.end, SHADOW_PAGE)))

// Those that exactly cover an extent within one page.
Cells history_cells(Extent extent);
void history_forget(Extent extent);
void history_forget_all(void);
// The data at `from` lives on at `to`.
void history_copy(Extent from, uintptr_t to);
