// Containers, ELF files, bitcode, and what NVIDIA's and AMD's images say of their kernels.
#include "fuzz.h"
#include "image/amd_metadata.h"
#include "image/counters.h"
#include "image/cubin.h"
#include "image/kernels.h"

static void read_note(Bytes note) {
  AmdMetadata metadata = {0};
  if (!succeeds(amd_metadata_parse(note, &metadata))) return;
  FOR_EACH (kernel, &metadata.kernels) {
    touch(kernel->name.data, kernel->name.size);
    FOR_EACH (argument, &kernel->arguments) {
      if (!fits_in(argument->offset, argument->size, kernel->block_size)) abort();
    }
  }
  amd_metadata_free(&metadata);
}

static void read_kernels(const Image *image) {
  KernelList kernels = {0};
  error_free(kernels_list(image, &kernels));
  FOR_EACH (kernel, &kernels) {
    Parameters parameters = {0};
    error_free(cubin_list_parameters(image, kernel->name, &parameters));
    VECTOR_FREE(&parameters);
  }
  VECTOR_FREE(&kernels);
}

static void read_counters(const Image *image) {
  CounterBlocks blocks = {0};
  error_free(counters_find(image, &blocks));
  FOR_EACH (block, &blocks) touch(block->functions.data, block->functions.size);
  VECTOR_FREE(&blocks);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  read_note((Bytes){data, size});
  Image image;
  if (!succeeds(image_open((Bytes){data, size}, &image))) return 0;
  touch_string(image.arch);
  FOR_EACH (symbol, &image.symbols) {
    Bytes value = image_read_symbol(&image, symbol->name);
    touch(value.data, value.size);
  }
  read_kernels(&image);
  if (!image.is_bitcode) cubin_has_open_ended_stack(&image);
  read_counters(&image);
  image_close(&image);
  return 0;
}
