// The answers to what device code asks about its surroundings: see wire/environment.h.
#pragma once

#include "runtime/program/program.h"

// What only a front end knows. All zero suits one that is not OpenMP's.
typedef struct {
  uint32_t device_count;
  uintptr_t indirect_calls; // on the device
  size_t indirect_call_count;
  uint32_t allows_cancellation, max_task_priority;
} Surroundings;

// Before any of a freshly loaded program's code runs.
MUST_USE Error *environment_write(const Program *program, const Surroundings *surroundings);
