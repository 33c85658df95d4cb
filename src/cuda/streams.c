#include "cuda/streams.h"

#include "base/export.h"
#include "runtime/host_call/kernel_exit.h"

static char made_by_program; // its address is the owner of such queues

static pthread_key_t thread_queues; // an array, by the device's number
static bool has_thread_queues;

static void destroy_thread_queues(void *array) {
  Queue **queues = array;
  for (int i = 0; i < MOST_TARGETS; i++)
    if (queues[i]) queue_destroy(queues[i]);
  free(array);
}

// A program that never waits for its last kernel still hears of a fault there.
static void report_last_faults(void) {
  if (kernel_is_exiting) return;
  queues_settle_for_exit();
  for (int i = 0; i < target_count_so_far(); i++) {
    const Device *device = target_numbered(i)->device;
    if (device->default_queue) cuda_conclude("exit", device, error_copy(device->lasting_fault));
  }
}

static void start(void) {
  has_thread_queues = pthread_key_create(&thread_queues, destroy_thread_queues) == 0;
  atexit(report_last_faults);
}

static FerryCudaStatus find_legacy_queue(const char *call, Queue **queue) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  Target *target;
  CUDA_TRY(cuda_use_device(call, &target));
  pthread_once(&once, start);
  return cuda_conclude(call, target->device, queue_find_default(target->device, API_CUDA, queue));
}

static Error *find_thread_queue(Device *device, Queue **queue) {
  if (!has_thread_queues) return error_out_of_host_memory();
  Queue **queues = pthread_getspecific(thread_queues);
  if (!queues && !(queues = calloc(MOST_TARGETS, sizeof *queues)))
    return error_out_of_host_memory();
  if (pthread_setspecific(thread_queues, queues) != 0) {
    free(queues);
    return error_out_of_host_memory();
  }
  if ((*queue = queues[device->number])) return NULL;
  TRY(queue_create(device, API_CUDA, NULL, queue));
  default_queue_tie(queues[device->number] = *queue);
  return NULL;
}

static bool is_created(FerryCudaStream stream) {
  const Queue *queue = (Queue *)stream;
  return (uintptr_t)stream > FERRY_CUDA_THREAD_STREAM && queue_is_live(queue) &&
         queue_owner(queue) == &made_by_program;
}

FerryCudaStatus cuda_find_queue(const char *call, FerryCudaStream stream, Queue **queue) {
  if ((uintptr_t)stream > FERRY_CUDA_THREAD_STREAM) {
    *queue = (Queue *)stream;
    if (is_created(stream)) return cuda_check_fault(queue_device(*queue));
    return cuda_refuse(call, FERRY_CUDA_INVALID_HANDLE,
                       error_new(ERROR_INVALID, "the stream has been destroyed"));
  }
  CUDA_TRY(find_legacy_queue(call, queue));
  if ((uintptr_t)stream != FERRY_CUDA_THREAD_STREAM) return FERRY_CUDA_SUCCESS;
  Device *device = queue_device(*queue);
  return cuda_conclude(call, device, find_thread_queue(device, queue));
}

FerryCudaStatus cuda_submit(Queue *queue, const Command *command) {
  Error *error = default_queue_order(queue);
  if (!error) error = queue_submit(queue, command);
  return cuda_conclude(command->call.name, queue_device(queue), error);
}

static bool is_legacy(const Queue *queue) { return queue == queue_device(queue)->default_queue; }

static FerryCudaStatus wait_for_queue(const char *call, Queue *queue) {
  const Device *device = queue_device(queue);
  return cuda_conclude(call, device,
                       is_legacy(queue) ? default_queue_wait(device) : queue_wait(queue));
}

FerryCudaStatus cuda_wait_for_turn(const char *call, Queue *queue) {
  if (!is_legacy(queue))
    CUDA_TRY(cuda_conclude(call, queue_device(queue), default_queue_order(queue)));
  return wait_for_queue(call, queue);
}

FerryCudaStatus cuda_wait_for_device(const char *call, const Device *device) {
  CUDA_TRY(cuda_check_fault(device));
  if (!device->default_queue) return FERRY_CUDA_SUCCESS;
  Error *error = default_queue_wait(device);
  return cuda_conclude(call, device, error_first(error, queues_wait(API_CUDA, device)));
}

void cuda_destroy_streams(const Device *device) {
  for (Queue *queue = NULL; (queue = queue_next(queue));)
    if (queue_device(queue) == device && is_created((FerryCudaStream)queue)) queue_destroy(queue);
}

EXPORT FerryCudaStatus ferry_cudart_create_stream(const char *call, FerryCudaStream *stream,
                                                  unsigned flags) {
  if (!stream || flags > FERRY_CUDA_STREAM_NON_BLOCKING) return cuda_fail(FERRY_CUDA_INVALID_VALUE);
  Queue *legacy, *queue = NULL;
  CUDA_TRY(find_legacy_queue(call, &legacy));
  Device *device = queue_device(legacy);
  CUDA_TRY(cuda_conclude(call, device, queue_create(device, API_CUDA, &made_by_program, &queue)));
  if (flags != FERRY_CUDA_STREAM_NON_BLOCKING) default_queue_tie(queue);
  *stream = (FerryCudaStream)queue;
  return FERRY_CUDA_SUCCESS;
}

EXPORT FerryCudaStatus ferry_cudart_destroy_stream(FerryCudaStream stream) {
  if (!is_created(stream)) return cuda_fail(FERRY_CUDA_INVALID_HANDLE);
  queue_destroy((Queue *)stream);
  return FERRY_CUDA_SUCCESS;
}

EXPORT FerryCudaStatus ferry_cudart_get_stream_flags(const char *call, FerryCudaStream stream,
                                                     unsigned *flags) {
  if (!flags) return cuda_fail(FERRY_CUDA_INVALID_VALUE);
  Queue *queue;
  CUDA_TRY(cuda_find_queue(call, stream, &queue));
  *flags = is_legacy(queue) || queue_tie(queue)->is_tied ? 0 : FERRY_CUDA_STREAM_NON_BLOCKING;
  return FERRY_CUDA_SUCCESS;
}

EXPORT FerryCudaStatus ferry_cudart_query_stream(const char *call, FerryCudaStream stream) {
  Queue *queue;
  CUDA_TRY(cuda_find_queue(call, stream, &queue));
  const Device *device = queue_device(queue);
  bool is_finished;
  CUDA_TRY(cuda_conclude(call, device,
                         is_legacy(queue) ? default_queue_query(device, &is_finished)
                                          : queue_query(queue, &is_finished)));
  return is_finished ? FERRY_CUDA_SUCCESS : FERRY_CUDA_NOT_READY;
}

EXPORT FerryCudaStatus ferry_cudart_wait_for_stream(const char *call, FerryCudaStream stream) {
  Queue *queue;
  CUDA_TRY(cuda_find_queue(call, stream, &queue));
  return wait_for_queue(call, queue);
}

EXPORT FerryCudaStatus ferry_cudart_wait_for_device(const char *call) {
  Queue *legacy;
  CUDA_TRY(find_legacy_queue(call, &legacy));
  return cuda_wait_for_device(call, queue_device(legacy));
}
