// The API's events. One that stands in a queue's backlog is not yet recorded on the device, so a
// waiter first waits for that. Events are never freed: they are used again, with the driver's.
#include "offload_api/implementation.h"
#include "offload_api/queue.h"

struct ol_event_impl_t {
  ol_device_handle_t device;
  ol_queue_handle_t queue;
  BackendEvent *mark;
  atomic_bool is_live;
  atomic_uint references; // the program's, and one for each command that names it
  atomic_bool is_recorded;
  Error *failure; // of recording it, or of its queue's earlier work; constant once it is recorded
  ol_event_handle_t next_idle;
};

static Lock lock = LOCK(QUEUE_EVENTS); // guards the idle lists, and goes with the signal

static ol_result_t check(ol_event_handle_t event) {
  REFUSE_IF(!event, OL_ERRC_INVALID_NULL_HANDLE, "one of the events is NULL");
  REFUSE_IF(!event->is_live, OL_ERRC_INVALID_EVENT, "the event has been destroyed");
  return OL_SUCCESS;
}

static void release(ol_event_handle_t event) {
  if (--event->references) return;
  error_free(event->failure);
  event->failure = NULL;
  HOLD(&lock);
  event->next_idle = event->device->idle_events;
  event->device->idle_events = event;
}

static ol_event_handle_t take_idle(ol_device_handle_t device) {
  HOLD(&lock);
  ol_event_handle_t event = device->idle_events;
  if (event) device->idle_events = event->next_idle;
  return event;
}

static Error *acquire(ol_device_handle_t device, ol_event_handle_t *acquired) {
  if ((*acquired = take_idle(device))) return NULL;
  ol_event_handle_t event = calloc(1, sizeof *event);
  if (!event) return error_out_of_host_memory();
  event->device = device;
  Error *error = device->core->backend->create_event(device->core->handle, &event->mark);
  if (error)
    free(event);
  else
    *acquired = event;
  return error;
}

// `run` lets go of the event.
static ol_result_t submit(ol_queue_handle_t queue, const Command *command) {
  bool was_accepted;
  command->event->references++;
  ol_result_t result = ol_submit(queue, command, &was_accepted);
  if (!was_accepted) release(command->event);
  return result;
}

static void announce(ol_event_handle_t event) {
  HOLD(&lock);
  event->is_recorded = true;
  lock_wake_all(&lock);
}

static Error *record(Stream *queue, const Command *command) {
  Error *error = stream_record(queue, command->event->mark);
  command->event->failure = error_copy(error ? error : ol_failure_so_far(command->event->queue));
  announce(command->event);
  release(command->event);
  return error;
}

ol_result_t ol_create_event(ol_queue_handle_t queue, ol_event_handle_t *made) {
  OL_TRY(ol_check_queue(queue));
  ol_event_handle_t event;
  Error *error = acquire(ol_device_of_queue(queue), &event);
  if (error) return result_of(error);
  event->queue = queue;
  event->references = 1;
  event->is_recorded = false;
  ol_result_t result = submit(queue, &(Command){record, .event = event});
  event->is_live = !result;
  if (result)
    release(event);
  else
    *made = event;
  return result;
}

ol_result_t ol_destroy_event(ol_event_handle_t event) {
  OL_TRY(check(event));
  if (atomic_exchange(&event->is_live, false)) release(event);
  return OL_SUCCESS;
}

static Error *wait_until_recorded(ol_event_handle_t event) {
  HOLD(&lock);
  while (!event->is_recorded) lock_wait(&lock);
  return error_copy(event->failure);
}

static Error *wait_for(ol_event_handle_t event) {
  const Device *device = event->device->core;
  TRY(wait_until_recorded(event));
  return device->backend->wait_for_event(device->handle, event->mark);
}

ol_result_t ol_sync_event(ol_event_handle_t event) {
  OL_TRY(check(event));
  return result_of(wait_for(event));
}

static Error *hold_up_host(Stream *queue, const Command *command) {
  Error *error = wait_for(command->event);
  release(command->event);
  return error;
}

static Error *hold_up_stream(Stream *queue, const Command *command) {
  ol_event_handle_t event = command->event;
  Error *error = wait_until_recorded(event);
  if (!error) error = stream_order_after(queue, event->device->core, event->mark);
  release(event);
  return error;
}

static ol_result_t order_after(ol_queue_handle_t queue, ol_event_handle_t event) {
  const Device *owner = event->device->core;
  if (event->queue == queue || (event->is_recorded && owner->info.is_synchronous))
    return OL_SUCCESS;
  bool device_can_wait =
      owner->backend == ol_device_of_queue(queue)->core->backend && owner->backend->order_after;
  return submit(queue,
                &(Command){device_can_wait ? hold_up_stream : hold_up_host,
                           .blocks = !device_can_wait || !event->is_recorded, .event = event});
}

ol_result_t ol_wait_events(ol_queue_handle_t queue, ol_event_handle_t *events, size_t count) {
  OL_TRY(ol_check_queue(queue));
  for (size_t i = 0; i < count; i++) OL_TRY(check(events[i]));
  for (size_t i = 0; i < count; i++) OL_TRY(order_after(queue, events[i]));
  return OL_SUCCESS;
}

ol_result_t ol_describe_event(ol_event_handle_t event, ol_event_info_t property, Answer *answer) {
  OL_TRY(check(event));
  if (property == OL_EVENT_INFO_QUEUE) return ANSWER(answer, ol_queue_handle_t, event->queue);
  const Device *device = event->device->core;
  bool is_complete = event->is_recorded;
  if (is_complete && !device->info.is_synchronous)
    OL_TRY(result_of(device->backend->query_event(device->handle, event->mark, &is_complete)));
  return ANSWER(answer, bool, is_complete);
}
