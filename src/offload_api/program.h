// The API's programs and their symbols. Thread-safe.
#pragma once

#include "offload_api/device.h"
#include "runtime/program/program.h"

// Constant, and its program's.
struct ol_symbol_impl_t {
  ol_device_handle_t device;
  ol_symbol_kind_t kind;
  const char *name;
  Kernel kernel;
  uintptr_t address;
  size_t size; // of a variable
};

// No queue has work.
MUST_USE Error *ol_destroy_all_programs(void);
