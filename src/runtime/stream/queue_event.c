#include "runtime/stream/queue_event.h"

#include "base/clock.h"
#include "runtime/program/fault.h"

static Lock lock = LOCK(QUEUE_EVENTS); // guards the devices' idle lists; woken by each recording

static QueueEvent *take_idle(Device *device, bool is_timed) {
  HOLD(&lock);
  QueueEvent *event = device->idle_events[is_timed];
  if (event) device->idle_events[is_timed] = event->next_idle;
  return event;
}

static bool is_timed_by_device(const QueueEvent *event) {
  return event->is_timed && !event->device->info.is_synchronous;
}

static Error *create(Device *device, bool is_timed, QueueEvent **made) {
  QueueEvent *event = malloc(sizeof *event);
  if (!event) return error_out_of_host_memory();
  *event = (QueueEvent){device, .is_timed = is_timed};
  const Backend *backend = device->backend;
  Error *error = is_timed_by_device(event)
                     ? backend->create_timed_event(device->handle, &event->handle)
                     : backend->create_event(device->handle, &event->handle);
  if (error)
    free(event);
  else
    *made = event;
  return error;
}

Error *queue_event_acquire(Device *device, bool is_timed, QueueEvent **event) {
  if (!(*event = take_idle(device, is_timed))) TRY(create(device, is_timed, event));
  (*event)->references = 1;
  (*event)->is_recorded = false;
  return NULL;
}

void queue_event_retain(QueueEvent *event) { event->references++; }

void queue_event_release(QueueEvent *event) {
  if (--event->references) return;
  error_free(event->failure);
  event->failure = NULL;
  HOLD(&lock);
  QueueEvent **idle = &event->device->idle_events[event->is_timed];
  event->next_idle = *idle;
  *idle = event;
}

Error *queue_event_record(QueueEvent *event, Stream *stream, const Error *earlier_failure) {
  Error *error = stream_record(stream, event->handle);
  if (event->device->info.is_synchronous) event->time = clock_now();
  event->failure = error_copy(error ? error : earlier_failure);
  HOLD(&lock);
  event->is_recorded = true;
  lock_wake_all(&lock);
  return error;
}

static Error *wait_until_recorded(QueueEvent *event) {
  if (!event->is_recorded) {
    HOLD(&lock);
    while (!event->is_recorded) lock_wait(&lock);
  }
  return error_copy(event->failure);
}

Error *queue_event_wait(QueueEvent *event) {
  const Device *device = event->device;
  TRY(wait_until_recorded(event));
  return fault_explain(device, device->backend->wait_for_event(device->handle, event->handle));
}

Error *queue_event_query(const QueueEvent *event, bool *is_reached) {
  const Device *device = event->device;
  *is_reached = event->is_recorded;
  if (!*is_reached || device->info.is_synchronous) return NULL;
  return fault_explain(device,
                       device->backend->query_event(device->handle, event->handle, is_reached));
}

// A back end tells only gaps that run forwards, and 0 for the others.
Error *queue_event_time_between(const QueueEvent *earlier, const QueueEvent *later,
                                int64_t *nanoseconds) {
  const Device *device = later->device;
  uint64_t forwards = later->time, backwards = earlier->time;
  if (is_timed_by_device(later))
    TRY(device->backend->time_between(device->handle, earlier->handle, later->handle, &forwards));
  if (is_timed_by_device(later) && !forwards)
    TRY(device->backend->time_between(device->handle, later->handle, earlier->handle, &backwards));
  *nanoseconds = (int64_t)(forwards - backwards);
  return NULL;
}

static bool device_can_wait(const QueueEvent *event, const Device *waiter) {
  return event->device->backend == waiter->backend && waiter->backend->order_after;
}

bool queue_event_blocks(const QueueEvent *event, const Device *waiter) {
  return !event->is_recorded ||
         !(event->device->info.is_synchronous || device_can_wait(event, waiter));
}

Error *queue_event_hold_up(QueueEvent *event, const Device *waiter, Stream *stream) {
  if (!device_can_wait(event, waiter)) return queue_event_wait(event);
  TRY(wait_until_recorded(event));
  return stream_order_after(stream, event->handle);
}
