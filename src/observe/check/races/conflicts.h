// Judges an access that conflicts with an earlier one that ran beside it. Only for the present
// agent, and so under the kernels' lock.
#pragma once

#include "observe/check/races/present.h"

typedef struct {
  Extent extent;
  const void *caller; // NULL for a copy
  bool is_write, is_atomic;
} Touch;

// `earlier` is one of the cell's two stamps, which do not have the access yet.
void conflicts_judge(const Touch *touch, const Cell *cell, const Stamp *earlier, Level level);
// Whether a write changed anything shows only after it, so its finding waits for this.
void conflicts_settle(void);
// Stamps keep only the low bits of code addresses. A copy's conflicts take the rest from this.
void conflicts_note_image(const void *inside);
