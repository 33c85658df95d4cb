// Starts the body of each DO CONCURRENT that has REDUCE with an empty loop that has the same
// clauses. flang/concurrent/reduce_carriers.h says why.
//
//   do concurrent (i = 1:n) reduce(+: s)      do concurrent (i = 1:n) reduce(+: s)
//                                               do concurrent (integer :: ferry_of_i = 1:0)
//                                               reduce(+: s) end do
#pragma once

#include "toolchain/flang/listing.h"

// Returns whether anything has changed.
bool carriers_add(Listing *listing);
