// The events of CUDA and HIP programs. Each recording is a new event of the runtime, so whatever
// waits for an earlier one is not affected.
#include "base/export.h"
#include "cuda/streams.h"

typedef struct {
  const Device *device;
  bool is_timed;
  QueueEvent *latest; // under the lock; NULL if it has never been recorded
} ProgramEvent;

static Lock lock = LOCK(CUDA_EVENTS);

static void release(QueueEvent **recording) {
  if (*recording) queue_event_release(*recording);
}

// A recording with a reference, or NULL, until the block ends.
#define RECORDING __attribute__((cleanup(release))) QueueEvent *

static QueueEvent *retain_latest(FerryCudaEvent handle) {
  HOLD(&lock);
  QueueEvent *latest = ((ProgramEvent *)handle)->latest;
  if (latest) queue_event_retain(latest);
  return latest;
}

// Takes over the reference.
static void replace_latest(ProgramEvent *event, QueueEvent *recording) {
  HOLD(&lock);
  release(&event->latest);
  event->latest = recording;
}

static FerryCudaStatus check(FerryCudaEvent handle) {
  return handle ? cuda_check_fault(((ProgramEvent *)handle)->device)
                : cuda_fail(FERRY_CUDA_INVALID_HANDLE);
}

static FerryCudaStatus conclude(const char *call, const QueueEvent *recording, Error *error) {
  return cuda_conclude(call, recording->device, queue_blame_kernels(recording->queue, error));
}

static FerryCudaStatus query(const char *call, const QueueEvent *recording) {
  bool is_reached;
  CUDA_TRY(conclude(call, recording, queue_event_query(recording, &is_reached)));
  return is_reached ? FERRY_CUDA_SUCCESS : FERRY_CUDA_NOT_READY;
}

EXPORT FerryCudaStatus ferry_cudart_create_event(const char *call, FerryCudaEvent *handle,
                                                 unsigned flags) {
  if (!handle || flags > (FERRY_CUDA_EVENT_SLEEPS | FERRY_CUDA_EVENT_UNTIMED))
    return cuda_fail(FERRY_CUDA_INVALID_VALUE);
  Target *target;
  CUDA_TRY(cuda_use_device(call, &target));
  ProgramEvent *event = malloc(sizeof *event);
  if (!event) return cuda_fail(FERRY_CUDA_OUT_OF_MEMORY);
  *event = (ProgramEvent){target->device, !(flags & FERRY_CUDA_EVENT_UNTIMED)};
  *handle = (FerryCudaEvent)event;
  return FERRY_CUDA_SUCCESS;
}

EXPORT FerryCudaStatus ferry_cudart_destroy_event(FerryCudaEvent handle) {
  if (!handle) return cuda_fail(FERRY_CUDA_INVALID_HANDLE);
  replace_latest((ProgramEvent *)handle, NULL);
  free(handle);
  return FERRY_CUDA_SUCCESS;
}

EXPORT FerryCudaStatus ferry_cudart_record(const char *call, FerryCudaEvent handle,
                                           FerryCudaStream stream) {
  ProgramEvent *event = (ProgramEvent *)handle;
  Queue *queue;
  CUDA_TRY(check(handle));
  CUDA_TRY(cuda_find_queue(call, stream, &queue));
  if (queue_device(queue) != event->device)
    return cuda_refuse(
        call, FERRY_CUDA_INVALID_HANDLE,
        error_new(ERROR_INVALID, "the event and the stream are of different devices"));
  QueueEvent *recording = NULL;
  Error *error = default_queue_order(queue);
  if (!error) error = queue_record(queue, event->is_timed, &recording);
  if (!error) replace_latest(event, recording);
  return cuda_conclude(call, event->device, error);
}

EXPORT FerryCudaStatus ferry_cudart_query_event(const char *call, FerryCudaEvent handle) {
  CUDA_TRY(check(handle));
  RECORDING recording = retain_latest(handle);
  return recording ? query(call, recording) : FERRY_CUDA_SUCCESS;
}

EXPORT FerryCudaStatus ferry_cudart_wait_for_event(const char *call, FerryCudaEvent handle) {
  CUDA_TRY(check(handle));
  RECORDING recording = retain_latest(handle);
  if (!recording) return FERRY_CUDA_SUCCESS;
  CUDA_TRY(conclude(call, recording, queue_event_wait(recording)));
  queue_is_finished(recording->queue); // if so, this flushes what its kernels have printed
  return FERRY_CUDA_SUCCESS;
}

EXPORT FerryCudaStatus ferry_cudart_order_after(const char *call, FerryCudaStream stream,
                                                FerryCudaEvent handle) {
  Queue *queue;
  CUDA_TRY(check(handle));
  CUDA_TRY(cuda_find_queue(call, stream, &queue));
  RECORDING recording = retain_latest(handle);
  if (!recording) return FERRY_CUDA_SUCCESS;
  Error *error = default_queue_order(queue);
  if (!error) error = queue_order_after(queue, recording);
  return cuda_conclude(call, queue_device(queue), error);
}

EXPORT FerryCudaStatus ferry_cudart_time_between(const char *call, float *milliseconds,
                                                 FerryCudaEvent start, FerryCudaEvent end) {
  if (!milliseconds) return cuda_fail(FERRY_CUDA_INVALID_VALUE);
  CUDA_TRY(check(start));
  CUDA_TRY(check(end));
  RECORDING earlier = retain_latest(start);
  RECORDING later = retain_latest(end);
  if (!earlier || !later || !earlier->is_timed || !later->is_timed ||
      earlier->device != later->device)
    return cuda_refuse(
        call, FERRY_CUDA_INVALID_HANDLE,
        error_new(ERROR_INVALID,
                  "both events must have been recorded, with timing and on one device"));
  CUDA_TRY(query(call, earlier));
  CUDA_TRY(query(call, later));
  int64_t nanoseconds = 0;
  CUDA_TRY(conclude(call, later, queue_event_time_between(earlier, later, &nanoseconds)));
  *milliseconds = (float)((double)nanoseconds / 1e6);
  return FERRY_CUDA_SUCCESS;
}
