// A kernel of a loaded program. It lasts as long as that does.
#pragma once

#include "runtime/device.h"

typedef struct {
  Device *device;
  const char *name;
  unsigned variant; // its number, if it stands for the kernel of that name: see wire/variants.h
  BackendKernel *handle;
  KernelInfo info;
  bool has_mailbox;
  BackendKernel *copy_kernel;  // its program's
  Parameters parameters;       // see grid_prepare_kernel
  size_t packed_size;          // up to the end of the last of those
  _Atomic(uint64_t) occupancy; // the last answer from the driver; runtime/program/grid.c's own
} Kernel;
