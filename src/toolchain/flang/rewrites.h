// List items that flang does not take are given a name by ASSOCIATE, as a user would have to:
//
//   !$omp target update to(a(1:n:2))          associate (a_ferry1 => a(1:n:2))
//                                             !$omp target update to(a_ferry1)
//                                             end associate
//
//   !$omp target data use_device_addr(f%v)    associate (v_ferry2 => f%v)
//   call library(f%v)                         !$omp target data use_device_addr(v_ferry2)
//   !$omp end target data                     call library(v_ferry2)
//                                             !$omp end target data
//                                             end associate
#pragma once

#include "toolchain/flang/listing.h"

// Returns whether anything has changed. Exits if a construct's end cannot be found.
bool rewrites_apply(Listing *listing);
