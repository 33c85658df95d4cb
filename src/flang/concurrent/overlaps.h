// Lets a DO CONCURRENT find out as it starts whether two of its names are for the same elements.
//
//   fir.do_concurrent { p(i) = ...; q(i) = p(i) }
// becomes
//   fir.if (__ferry_fortran_may_collide(p, q)) { the loop, for one thread } else { the loop }
#pragma once

#include "flang/concurrent/analysis/accesses.h"

typedef struct {
  const Access *first, *second;
} Overlap;

typedef VECTOR(Overlap) Overlaps;

// Returns false if the arrays cannot be found before the fir.do_concurrent.loop starts.
bool overlaps_add(Overlaps *overlaps, Overlap overlap, MlirOperation loop);
// Has one thread run the loop if any of them is real.
void overlaps_guard(const Overlaps *overlaps, MlirOperation loop);
