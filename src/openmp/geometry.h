// How many teams and threads a GPU kernel gets.
#pragma once

#include "openmp/map/plan.h"
#include "openmp/target_program.h"

// What a target construct says about its launch. 0 stands for a clause that is absent.
typedef struct {
  uint32_t teams[3], threads[3];
  uint32_t shared_size;
  uint64_t trip_count;           // of its distribute loop
  bool takes_launch_environment; // as a first parameter
  bool takes_one_array;          // of its arguments' addresses
} LaunchRequest;

// Fills in the teams, threads and shared size of `launch`. The plan has its items.
MUST_USE Error *geometry_choose(const Device *device, TargetKernel *kernel,
                                const LaunchRequest *request, const Plan *plan, Launch *launch);
