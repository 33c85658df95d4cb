// The parallel arrays in which compilers describe a construct's list items, decoded into MapItems.
#pragma once

#include "openmp/map/plan.h"
#include "wire/map_type.h"

typedef struct {
  int32_t count;
  void **bases, **begins;
  const int64_t *sizes, *types;
  const char *const *names;  // may be NULL
  void *const *mappers;      // may be NULL
  Lastprivates lastprivates; // of the kernel
  bool is_nowait;
} Arguments;

// Fills in the plan's items, running the program's mappers. A target construct gets a result for
// each kernel parameter; a data construct, one for each use_device_ptr or use_device_addr item.
MUST_USE Error *arguments_decode(const Arguments *arguments, Plan *plan);
// Frees what a target update's arguments own, whether they were decoded or not.
void arguments_release(const Arguments *arguments);
// Hands a data construct's results to the program, which reads them from `bases`.
MUST_USE Error *arguments_return_results(const Arguments *arguments, const Plan *plan);
