#include "runtime/stream/default_queue.h"

// Start with NULL.
static Queue *next_tied(const Device *device, const Queue *previous) {
  Queue *queue = device->has_tied_queues ? queue_next(previous) : NULL;
  while (queue && (queue_device(queue) != device || !queue_tie(queue)->is_tied))
    queue = queue_next(queue);
  return queue;
}

void default_queue_tie(Queue *queue) {
  queue_tie(queue)->is_tied = true;
  queue_device(queue)->has_tied_queues = true;
}

// *followed is how much of the leader's work the follower is known to come after. Threads that race
// may leave it too low, which costs only another event.
static Error *follow(Queue *follower, Queue *leader, _Atomic(uint64_t) *followed) {
  uint64_t work = queue_tie(leader)->work;
  if (work == *followed || queue_is_settled(leader)) return NULL;
  QueueEvent *event;
  TRY(queue_record(leader, false, &event));
  Error *error = queue_order_after(follower, event);
  queue_event_release(event);
  if (!error) *followed = work;
  return error;
}

Error *default_queue_order(Queue *queue) {
  const Device *device = queue_device(queue);
  QueueTie *tie = queue_tie(queue);
  if (tie->is_tied) return follow(queue, device->default_queue, &tie->followed_default_work);
  if (queue != device->default_queue) return NULL;
  for (Queue *tied = NULL; (tied = next_tied(device, tied));)
    TRY(follow(queue, tied, &queue_tie(tied)->followed_work));
  return NULL;
}

void default_queue_settle(const Device *device) {
  queue_settle(device->default_queue);
  for (Queue *tied = NULL; (tied = next_tied(device, tied));) queue_settle(tied);
}

// Waiting for the default queue's own work covers that of other libraries.
Error *default_queue_wait(const Device *device) {
  bool had_work = !queue_is_settled(device->default_queue);
  Error *error = queue_wait(device->default_queue);
  for (Queue *tied = NULL; (tied = next_tied(device, tied));)
    error = error_first(error, queue_wait(tied));
  return error || had_work ? error : device_await_libraries(device);
}

Error *default_queue_query(const Device *device, bool *is_finished) {
  TRY(queue_query(device->default_queue, is_finished));
  for (Queue *tied = NULL; *is_finished && (tied = next_tied(device, tied));)
    TRY(queue_query(tied, is_finished));
  return NULL;
}
