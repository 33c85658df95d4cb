// Work that the runtime itself hands to libomp, to be done once its dependences are met.
#pragma once

#include "openmp/libomp/libomp.h"

typedef struct {
  Dependence *items;
  int32_t count;
} Dependences;

// `body` gets a task whose `shareds` is a copy of the `size` bytes at `data`.
void task_defer(int32_t (*body)(int32_t thread, HostTask *task), const void *data, size_t size,
                Dependences dependences);
// Returns when a task with those dependences could start.
void task_await(Dependences dependences);
