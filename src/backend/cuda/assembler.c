#include "backend/cuda/assembler.h"

#include "backend/cuda/driver.h"

#include <string.h>

static Error *run(CUlinkState state, const char *ptx, Buffer *cubin) {
  void *bytes;
  size_t size;
  TRY(CUDA(cuLinkAddData, state, CU_JIT_INPUT_PTX, (void *)ptx, strlen(ptx) + 1, "image", 0, NULL,
           NULL));
  TRY(CUDA(cuLinkComplete, state, &bytes, &size));
  return buffer_append(cubin, bytes, size);
}

Error *cuda_assemble(const char *ptx, Buffer *cubin) {
  char log[1024] = "";
  CUjit_option names[] = {CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
  void *values[] = {log, (void *)(sizeof log - 1)};
  CUlinkState state;
  TRY(CUDA(cuLinkCreate, COUNT_OF(names), names, values, &state));
  Error *error = run(state, ptx, cubin);
  cuda.cuLinkDestroy(state);
  if (!error || !*log) return error;
  error_free(error);
  return error_advise(
      error_new(ERROR_DAMAGED, "the driver's assembler says: %.*s", (int)strcspn(log, "\n"), log),
      "rebuild with a CUDA toolkit that is no newer than the driver, or without "
      "-fopenmp-target-jit, which shows undefined functions");
}
