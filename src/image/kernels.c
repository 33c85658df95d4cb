#include "image/kernels.h"

#include "base/text.h"
#include "image/amd_metadata.h"
#include "image/cubin.h"
#include "wire/simulator.h"

#include <stdio.h>
#include <string.h>

static bool read_simulated(const Image *image, KernelNeeds *needs) {
  char *symbol;
  if (asprintf(&symbol, "%s" SIM_KERNEL_SUFFIX, needs->name) < 0) return false;
  Bytes bytes = image_read_symbol(image, symbol);
  free(symbol);
  SimKernel kernel;
  if (bytes.size < sizeof kernel) return false;
  memcpy(&kernel, bytes.data, sizeof kernel);
  needs->shared_size = kernel.shared_size;
  needs->stack_size = kernel.local_size;
  return true;
}

static bool read_amd(const AmdMetadata *metadata, KernelNeeds *needs) {
  const AmdKernel *kernel = amd_metadata_find(metadata, needs->name);
  if (kernel)
    *needs = (KernelNeeds){needs->name, kernel->vector_registers, kernel->shared_size,
                           kernel->private_size};
  return kernel;
}

// Returns whether the function is a kernel.
static bool read_needs(const Image *image, const AmdMetadata *metadata, const ElfSymbol *function,
                       KernelNeeds *needs) {
  switch (image->kind) {
  case IMAGE_NVIDIA: return cubin_read_needs(image, function, needs);
  case IMAGE_AMD: return read_amd(metadata, needs);
  case IMAGE_SIMULATED: return read_simulated(image, needs);
  default:
    return ELF64_ST_BIND(function->entry.st_info) != STB_LOCAL &&
           text_starts_with(function->name, "__omp_offloading_");
  }
}

Error *kernels_list(const Image *image, KernelList *kernels) {
  if (image->is_bitcode) return NULL;
  AmdMetadata metadata = {0};
  if (image->kind == IMAGE_AMD) TRY(amd_metadata_read(&image->elf, &metadata));
  Error *error = NULL;
  FOR_EACH (symbol, &image->symbols) {
    KernelNeeds needs = {symbol->name};
    if (!error && ELF64_ST_TYPE(symbol->entry.st_info) == STT_FUNC &&
        read_needs(image, &metadata, symbol, &needs))
      error = VECTOR_PUSH(kernels, needs);
  }
  amd_metadata_free(&metadata);
  return error;
}
