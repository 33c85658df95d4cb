// Code objects, and the kernels and variables in them.
#pragma once

#include "backend/hsa/gpu.h"
#include "image/amd_metadata.h"

// A BackendKernel. It lives as long as its module.
typedef struct {
  const AmdKernel *about;
  uint64_t descriptor;
  uint32_t private_size; // with the stack
} LoadedKernel;

Error *code_accept(const DeviceInfo *info, const Image *image, unsigned *fit);
Error *code_load(BackendDevice *, const Image *image, BackendProgram **module);
Error *code_unload(BackendDevice *, BackendProgram *module);
Error *code_find_global(BackendDevice *, BackendProgram *, const char *name, uintptr_t *address);
Error *code_find_kernel(BackendDevice *, BackendProgram *, const char *name, BackendKernel **kernel,
                        KernelInfo *info);
