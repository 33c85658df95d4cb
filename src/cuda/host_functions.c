// The host functions and callbacks of CUDA and HIP programs. A stream's own thread runs them.
#include "base/export.h"
#include "cuda/streams.h"

static void leave_out(void *argument, const Error *failure) {}

EXPORT FerryCudaStatus ferry_cudart_add_function(const char *call, FerryCudaStream stream,
                                                 void (*function)(void *argument), void *argument) {
  if (!function) return cuda_fail(FERRY_CUDA_INVALID_VALUE);
  Queue *queue;
  CUDA_TRY(cuda_find_queue(call, stream, &queue));
  return cuda_submit(
      queue,
      &(Command){COMMAND_HOST_FUNCTION, {API_CUDA, call}, .host = {function, argument, leave_out}});
}

typedef struct {
  const char *call;
  const Device *device;
  FerryCudaCallback function;
  FerryCudaStream stream;
  void *argument;
} Callback;

static void call_back_after(void *argument, const Error *failure) {
  const Callback callback = *(Callback *)argument;
  free(argument);
  FerryCudaStatus status = cuda_conclude(callback.call, callback.device, error_copy(failure));
  callback.function(callback.stream, status, callback.argument);
}

static void call_back(void *argument) { call_back_after(argument, NULL); }

EXPORT FerryCudaStatus ferry_cudart_add_callback(const char *call, FerryCudaStream stream,
                                                 FerryCudaCallback function, void *argument) {
  if (!function) return cuda_fail(FERRY_CUDA_INVALID_VALUE);
  Queue *queue;
  CUDA_TRY(cuda_find_queue(call, stream, &queue));
  Callback *callback = malloc(sizeof *callback);
  if (!callback) return cuda_fail(FERRY_CUDA_OUT_OF_MEMORY);
  *callback = (Callback){call, queue_device(queue), function, stream, argument};
  FerryCudaStatus status =
      cuda_submit(queue, &(Command){COMMAND_HOST_FUNCTION,
                                    {API_CUDA, call},
                                    .host = {call_back, callback, call_back_after}});
  if (status) free(callback);
  return status; // NOLINT(clang-analyzer-unix.Malloc): the queue has it
}
