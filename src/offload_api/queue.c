#include "offload_api/queue.h"

#include "offload_api/implementation.h"
#include "platform/worker.h"

#include <string.h>
#include <sys/queue.h>

typedef struct Waiting {
  STAILQ_ENTRY(Waiting) in_backlog;
  Command command;
  _Alignas(max_align_t) uint8_t data[];
} Waiting;

// A queue is never freed. One that has been destroyed is used again once its work has finished.
struct ol_queue_impl_t {
  ol_device_handle_t device;
  ol_queue_handle_t next, next_destroyed;
  atomic_bool is_live, has_launches;

  Lock lock;      // guards the rest
  bool is_behind; // then `core` is the worker's, which uses it without the lock
  Stream *core;
  STAILQ_HEAD(, Waiting) backlog;
  Worker *worker;
  bool worker_has_job;
  Error *failure; // the first since the last olSyncQueue
};

static struct {
  _Atomic(ol_queue_handle_t) all; // newest first
  Lock lock;                      // held to add to that list, and guards the other
  ol_queue_handle_t destroyed;
} queues = {.lock = LOCK(QUEUE_LIST)};

ol_device_handle_t ol_device_of_queue(ol_queue_handle_t queue) { return queue->device; }

ol_result_t ol_check_queue(ol_queue_handle_t queue) {
  REFUSE_IF(!queue->is_live, OL_ERRC_INVALID_QUEUE, "the queue has been destroyed");
  return OL_SUCCESS;
}

const Error *ol_failure_so_far(ol_queue_handle_t queue) { return queue->failure; }

// Takes over `error`, the result of the command before. Returns NULL once the queue has caught up.
static Waiting *take_next(ol_queue_handle_t queue, Error *error) {
  HOLD(&queue->lock);
  queue->failure = error_first(queue->failure, error);
  Waiting *next = STAILQ_FIRST(&queue->backlog);
  if (next) {
    STAILQ_REMOVE_HEAD(&queue->backlog, in_backlog);
  } else {
    queue->is_behind = false;
    lock_wake_all(&queue->lock);
  }
  return next;
}

static void work_off_backlog(void *argument) {
  ol_queue_handle_t queue = argument;
  Error *error = NULL;
  for (Waiting *waiting; (waiting = take_next(queue, error)); free(waiting))
    error = waiting->command.run(queue->core, &waiting->command);
}

static Error *fall_behind(ol_queue_handle_t queue) {
  if (queue->is_behind) return NULL;
  if (queue->worker_has_job) worker_finish(queue->worker); // it is on its way out
  Error *error = worker_start(&queue->worker, work_off_backlog, queue);
  queue->is_behind = queue->worker_has_job = !error;
  return error;
}

static Error *add_to_backlog(ol_queue_handle_t queue, const Command *command) {
  TRY(fall_behind(queue));
  Waiting *waiting = malloc(sizeof *waiting + command->data.size);
  if (!waiting) return error_out_of_host_memory();
  waiting->command = *command;
  if (command->data.size)
    waiting->command.data.data = memcpy(waiting->data, command->data.data, command->data.size);
  STAILQ_INSERT_TAIL(&queue->backlog, waiting, in_backlog);
  return NULL;
}

ol_result_t ol_submit(ol_queue_handle_t queue, const Command *command, bool *was_accepted) {
  HOLD(&queue->lock);
  if (command->is_launch) atomic_store_explicit(&queue->has_launches, true, memory_order_relaxed);
  bool runs_here = !queue->is_behind && !command->blocks;
  Error *error = runs_here ? command->run(queue->core, command) : add_to_backlog(queue, command);
  if (was_accepted) *was_accepted = runs_here || !error;
  return result_of(error);
}

ol_result_t ol_run_now(ol_device_handle_t device, const Command *command) {
  Stream *queue;
  OL_TRY(result_of(stream_acquire(device->core, &queue)));
  return result_of(stream_drain_and_release(queue, command->run(queue, command)));
}

// Needs the queue's lock.
static void wait_for(ol_queue_handle_t queue) {
  while (queue->is_behind) lock_wait(&queue->lock);
  queue->failure = error_first(queue->failure, stream_drain(queue->core));
  atomic_store_explicit(&queue->has_launches, false, memory_order_relaxed);
}

static Error *finish(ol_queue_handle_t queue) {
  HOLD(&queue->lock);
  wait_for(queue);
  Error *failure = queue->failure;
  queue->failure = NULL;
  return failure;
}

ol_result_t ol_sync_queue(ol_queue_handle_t queue) {
  OL_TRY(ol_check_queue(queue));
  return result_of(finish(queue));
}

void ol_wait_for_launches(ol_device_handle_t device) {
  for (ol_queue_handle_t queue = queues.all; queue; queue = queue->next) {
    if (queue->device != device || !queue->has_launches) continue;
    HOLD(&queue->lock);
    wait_for(queue);
  }
}

// A thread that holds the lock may be waiting for the device.
static bool is_empty(ol_queue_handle_t queue) {
  if (!lock_try(&queue->lock)) return false;
  bool has_finished = !queue->is_behind && stream_is_finished(queue->core);
  lock_release(&queue->lock);
  return has_finished;
}

ol_result_t ol_describe_queue(ol_queue_handle_t queue, ol_queue_info_t property, Answer *answer) {
  OL_TRY(ol_check_queue(queue));
  if (property == OL_QUEUE_INFO_DEVICE) return ANSWER(answer, ol_device_handle_t, queue->device);
  return ANSWER(answer, bool, is_empty(queue));
}

static ol_queue_handle_t take_destroyed(ol_device_handle_t device) {
  HOLD(&queues.lock);
  for (ol_queue_handle_t *link = &queues.destroyed; *link; link = &(*link)->next_destroyed) {
    ol_queue_handle_t queue = *link;
    if (queue->device != device || !is_empty(queue)) continue;
    *link = queue->next_destroyed;
    return queue;
  }
  return NULL;
}

static Error *add_queue(ol_device_handle_t device, ol_queue_handle_t *made) {
  ol_queue_handle_t queue = malloc(sizeof *queue);
  if (!queue) return error_out_of_host_memory();
  *queue = (struct ol_queue_impl_t){.device = device, .lock = LOCK(QUEUE)};
  STAILQ_INIT(&queue->backlog);
  Error *error = stream_acquire(device->core, &queue->core);
  if (error) {
    free(queue);
    return error;
  }
  HOLD(&queues.lock);
  queue->next = queues.all;
  queues.all = *made = queue;
  return NULL;
}

ol_result_t ol_create_queue(ol_device_handle_t device, ol_queue_handle_t *made) {
  OL_TRY(ol_open(device));
  ol_queue_handle_t queue = take_destroyed(device);
  if (queue)
    error_free(finish(queue));
  else
    OL_TRY(result_of(add_queue(device, &queue)));
  queue->is_live = true;
  *made = queue;
  return OL_SUCCESS;
}

static void retire(ol_queue_handle_t queue) {
  HOLD(&queues.lock);
  if (!atomic_exchange(&queue->is_live, false)) return;
  queue->next_destroyed = queues.destroyed;
  queues.destroyed = queue;
}

ol_result_t ol_destroy_queue(ol_queue_handle_t queue) {
  OL_TRY(ol_check_queue(queue));
  retire(queue);
  return OL_SUCCESS;
}

void ol_destroy_all_queues(void) {
  for (ol_queue_handle_t queue = queues.all; queue; queue = queue->next) {
    error_free(finish(queue));
    retire(queue);
  }
}

static Error *call_host_function(Stream *queue, const Command *command) {
  TRY(stream_drain(queue));
  command->call.function(command->call.argument);
  return NULL;
}

ol_result_t ol_launch_host_function(ol_queue_handle_t queue, ol_host_function_cb_t function,
                                    void *argument) {
  OL_TRY(ol_check_queue(queue));
  return ol_submit(
      queue, &(Command){call_host_function, .blocks = true, .call = {function, argument}}, NULL);
}
