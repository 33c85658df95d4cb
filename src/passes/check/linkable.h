// The parts of the pass in linkable.c.
#pragma once

#include "passes/check/refusals.h"

typedef struct {
  LLVMModuleRef module;
  bool is_amd;
  const char *processor; // "sm_90", "gfx90a"; empty if no function names one
  Refusals refusals;
} LinkCheck;

void check_symbols(LinkCheck *check);
void check_operations(LinkCheck *check);
void check_storage(LinkCheck *check);

// Whether `name` belongs to NVIDIA's libdevice or to ROCm's device libraries.
bool is_vendor_function(const char *name);

static inline const char *gpu_name(const LinkCheck *check) {
  return check->is_amd ? "an AMD GPU" : "an NVIDIA GPU";
}
