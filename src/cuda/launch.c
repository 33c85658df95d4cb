// Launches in the syntax of CUDA and HIP. Each is a target construct with no data, on the default
// device, and has finished when it returns: LLVM gives such programs no other way to wait.
#include "base/export.h"
#include "cuda/status.h"
#include "openmp/abi/policy.h"
#include "runtime/program/grid.h"

typedef struct {
  FerryCudaSides blocks, threads;
  size_t shared_size;
  void *stream;
} Configuration;

// A launch's arguments may launch too. If one of them throws, nothing pops its configuration, so
// the oldest are overwritten.
static _Thread_local struct {
  Configuration ring[16];
  unsigned top;
} pushed;

EXPORT unsigned __llvmPushCallConfiguration(FerryCudaSides blocks, FerryCudaSides threads,
                                            size_t shared_size, void *stream) {
  pushed.ring[++pushed.top % COUNT_OF(pushed.ring)] =
      (Configuration){blocks, threads, shared_size, stream};
  return 0;
}

EXPORT unsigned __llvmPopCallConfiguration(FerryCudaSides *blocks, FerryCudaSides *threads,
                                           size_t *shared_size, void **stream) {
  const Configuration *top = &pushed.ring[pushed.top-- % COUNT_OF(pushed.ring)];
  *blocks = top->blocks;
  *threads = top->threads;
  *shared_size = top->shared_size;
  *stream = top->stream;
  return 0;
}

static void run(const void *key, size_t shared_size, Launch *launch) {
  Target *target;
  TargetKernel *kernel = policy_grid_kernel(key, &target);
  Error *error = grid_fit(&kernel->kernel, shared_size, launch);
  policy_require(construct_blame(error, CONSTRUCT_TARGET, NULL, kernel, target));
  Construct *construct = NULL;
  policy_require(construct_begin(target, CONSTRUCT_TARGET, NULL, false, &construct));
  policy_require(construct_submit_kernel(
      construct, kernel, &(LaunchRequest){.teams = {launch->teams[0]}, .as_written = launch}));
  policy_require(construct_finish(construct));
}

// A grid for no elements is common, and harmless.
EXPORT FerryCudaStatus ferry_cuda_launch(const void *kernel, FerryCudaSides blocks,
                                         FerryCudaSides threads, void **arguments,
                                         size_t shared_size) {
  EVENT_NOTE_CALLER();
  if (!blocks.x || !blocks.y || !blocks.z) return cuda_fail(FERRY_CUDA_INVALID_CONFIGURATION);
  run(kernel, shared_size,
      &(Launch){{blocks.x, blocks.y, blocks.z},
                {threads.x, threads.y, threads.z},
                .arguments = arguments,
                .argument_count = SIZE_MAX});
  return FERRY_CUDA_SUCCESS;
}

typedef struct {
  size_t size;
  const void *values;
} PackedArguments;

// From clang's own header, whose dim3 leaves the axes that were not given at 0.
EXPORT unsigned llvmLaunchKernel(const void *kernel, FerryCudaSides blocks, FerryCudaSides threads,
                                 const PackedArguments *arguments, size_t shared_size,
                                 void *stream) {
  EVENT_NOTE_CALLER();
  if (!blocks.x) return FERRY_CUDA_INVALID_CONFIGURATION;
  run(kernel, shared_size,
      &(Launch){{blocks.x, MAX(blocks.y, 1), MAX(blocks.z, 1)},
                {threads.x, MAX(threads.y, 1), MAX(threads.z, 1)},
                .packed = arguments->values,
                .packed_size = arguments->size});
  return FERRY_CUDA_SUCCESS;
}
