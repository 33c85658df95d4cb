#include "runtime/stream/queue.h"

#include "platform/fork.h"
#include "platform/worker.h"
#include "runtime/program/fault.h"
#include "symbols/source.h"

#include <string.h>

// Observers hear of finished work only when the stream is idle. Past the first number the queue
// looks whether it is, and past the second it waits.
enum { MANY_UNREPORTED = 64, MOST_UNREPORTED = 4096 };

// A command, or else an event to record or to wait for.
typedef struct {
  const Command *command;
  QueueEvent *event; // with a reference of the job's own
  bool records;
} Job;

typedef struct Waiting {
  STAILQ_ENTRY(Waiting) in_backlog;
  Job job;
  Command command;
  _Alignas(max_align_t) uint8_t data[];
} Waiting;

struct Queue {
  Device *device;
  Api api;
  void *owner;
  Queue *next, *next_destroyed;
  atomic_bool is_live, has_launches;

  Lock lock;      // guards the rest; woken when the queue has caught up
  bool is_behind; // then the next three are the worker's, which uses them without the lock
  Stream *stream;
  const char *latest_kernel; // of those since the last wait
  bool has_other_kernels;
  STAILQ_HEAD(, Waiting) backlog;
  Worker *worker;
  bool worker_has_job;
  Error *failure; // the first since the last queue_wait
};

static struct {
  _Atomic(Queue *) all; // newest first
  Lock lock;            // held to add to that list, and guards the other
  Queue *destroyed;
} queues = {.lock = LOCK(QUEUE_LIST)};

static _Thread_local const Queue *served; // by this thread, which a host function may take to exit

bool queue_is_live(const Queue *queue) { return queue->is_live; }
Device *queue_device(const Queue *queue) { return queue->device; }
void *queue_owner(const Queue *queue) { return queue->owner; }

// A driver does not tell which kernel has faulted, and may tell of it in any later call.
static Error *blame_kernels(const Queue *queue, Error *error) {
  if (!error || error_kind(error) != ERROR_DEVICE || !queue->latest_kernel) return error;
  return error_wrap(fault_explain(queue->device, error), "%s%s",
                    source_kernel_name(queue->latest_kernel, NULL).chars,
                    queue->has_other_kernels ? " or one before it" : "");
}

static Error *drain(Queue *queue) {
  Error *error = blame_kernels(queue, stream_drain(queue->stream));
  queue->latest_kernel = NULL;
  queue->has_other_kernels = false;
  return error_first(error, stream_report(queue->stream));
}

static Error *run_command(Queue *queue, const Command *command) {
  size_t unreported = stream_unreported_count(queue->stream);
  if (command_blocks(command, queue->device) || unreported >= MOST_UNREPORTED ||
      (unreported && unreported % MANY_UNREPORTED == 0 && stream_is_finished(queue->stream)))
    TRY(drain(queue));
  TRY(blame_kernels(queue, command_run(command, queue->device, queue->stream)));
  if (command->kind != COMMAND_LAUNCH || !stream_has_work(queue->stream)) return NULL;
  const char *name = command->launch.kernel->name;
  queue->has_other_kernels |= queue->latest_kernel && queue->latest_kernel != name;
  queue->latest_kernel = name;
  return NULL;
}

static Error *run(Queue *queue, const Job *job) {
  if (job->command) return run_command(queue, job->command);
  Error *error = job->records ? queue_event_record(job->event, queue->stream, queue->failure)
                              : queue_event_hold_up(job->event, queue->device, queue->stream);
  queue_event_release(job->event);
  return blame_kernels(queue, error);
}

// Takes over `error`, the result of the job before. Returns NULL once the queue has caught up.
static Waiting *take_next(Queue *queue, Error *error) {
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
  Queue *queue = argument;
  served = queue;
  Error *error = NULL;
  for (Waiting *waiting; (waiting = take_next(queue, error)); free(waiting))
    error = run(queue, &waiting->job);
}

static Error *fall_behind(Queue *queue) {
  if (queue->is_behind) return NULL;
  if (queue->worker_has_job) worker_finish(queue->worker); // it is on its way out
  Error *error = worker_start(&queue->worker, work_off_backlog, queue);
  queue->is_behind = queue->worker_has_job = !error;
  return error;
}

static Error *add_to_backlog(Queue *queue, const Job *job) {
  TRY(fall_behind(queue));
  const Bytes data = job->command ? job->command->data : (Bytes){0};
  Waiting *waiting = malloc(sizeof *waiting + data.size);
  if (!waiting) return error_out_of_host_memory();
  waiting->job = *job;
  if (job->command) {
    waiting->command = *job->command;
    waiting->job.command = &waiting->command;
  }
  if (data.size) waiting->command.data.data = memcpy(waiting->data, data.data, data.size);
  STAILQ_INSERT_TAIL(&queue->backlog, waiting, in_backlog);
  return NULL;
}

static Error *submit(Queue *queue, const Job *job, bool blocks) {
  HOLD(&queue->lock);
  if (job->command && job->command->kind == COMMAND_LAUNCH)
    atomic_store_explicit(&queue->has_launches, true, memory_order_relaxed);
  if (!queue->is_behind && !blocks) return run(queue, job);
  Error *error = add_to_backlog(queue, job);
  if (error && job->event) queue_event_release(job->event);
  return error;
}

Error *queue_submit(Queue *queue, const Command *command) {
  return submit(queue, &(Job){command}, command_blocks(command, queue->device));
}

Error *queue_record(Queue *queue, bool is_timed, QueueEvent **event) {
  TRY(queue_event_acquire(queue->device, is_timed, event));
  (*event)->queue = queue;
  queue_event_retain(*event);
  Error *error = submit(queue, &(Job){.event = *event, .records = true}, false);
  if (error) queue_event_release(*event);
  return error;
}

Error *queue_order_after(Queue *queue, QueueEvent *event) {
  if (event->queue == queue) return NULL;
  queue_event_retain(event);
  return submit(queue, &(Job){.event = event}, queue_event_blocks(event, queue->device));
}

// Needs the queue's lock.
static void settle(Queue *queue) {
  while (queue->is_behind) lock_wait(&queue->lock);
  queue->failure = error_first(queue->failure, drain(queue));
  atomic_store_explicit(&queue->has_launches, false, memory_order_relaxed);
}

void queue_settle(Queue *queue) {
  if (queue == served) return;
  HOLD(&queue->lock);
  settle(queue);
}

Error *queue_wait(Queue *queue) {
  if (queue == served)
    return error_new(ERROR_INVALID, "a host function cannot wait for the queue that runs it");
  HOLD(&queue->lock);
  settle(queue);
  Error *failure = queue->failure;
  queue->failure = NULL;
  return failure;
}

// A thread that holds the lock may be waiting for the device.
bool queue_is_finished(Queue *queue) {
  if (!lock_try(&queue->lock)) return false;
  bool is_finished = !queue->is_behind && stream_is_finished(queue->stream);
  if (is_finished) settle(queue);
  lock_release(&queue->lock);
  return is_finished;
}

void queues_settle_launches(const Device *device) {
  for (Queue *queue = queues.all; queue; queue = queue->next)
    if ((!device || queue->device == device) && queue->has_launches) queue_settle(queue);
}

void queues_report(void) {
  for (Queue *queue = queues.all; queue; queue = queue->next) {
    if (!lock_try(&queue->lock)) continue;
    if (!queue->is_behind && stream_unreported_count(queue->stream)) settle(queue);
    lock_release(&queue->lock);
  }
}

// A child has none of the workers, so what they had yet to do is lost there.
static void forget_backlogs(void) {
  for (Queue *queue = queues.all; queue; queue = queue->next) {
    if (queue->is_behind && !queue->failure)
      queue->failure = error_new(ERROR_INVALID, "its work stayed with the parent of a fork");
    STAILQ_INIT(&queue->backlog);
    queue->is_behind = queue->worker_has_job = false;
  }
}

static Queue *take_destroyed(const Device *device) {
  HOLD(&queues.lock);
  for (Queue **link = &queues.destroyed; *link; link = &(*link)->next_destroyed) {
    Queue *queue = *link;
    if (queue->device != device || !queue_is_finished(queue)) continue;
    *link = queue->next_destroyed;
    return queue;
  }
  return NULL;
}

static Error *add_queue(Device *device, Queue **made) {
  Queue *queue = malloc(sizeof *queue);
  if (!queue) return error_out_of_host_memory();
  *queue = (Queue){.device = device, .lock = LOCK(QUEUE)};
  STAILQ_INIT(&queue->backlog);
  Error *error = stream_acquire(device, &queue->stream);
  if (error) {
    free(queue);
    return error;
  }
  HOLD(&queues.lock);
  fork_reset_in_child(forget_backlogs);
  queue->next = queues.all;
  queues.all = *made = queue;
  return NULL;
}

Error *queue_create(Device *device, Api api, void *owner, Queue **made) {
  Queue *queue = take_destroyed(device);
  if (queue)
    error_free(queue_wait(queue));
  else
    TRY(add_queue(device, &queue));
  queue->api = api;
  queue->owner = owner;
  queue->is_live = true;
  *made = queue;
  return NULL;
}

void queue_destroy(Queue *queue) {
  HOLD(&queues.lock);
  if (!atomic_exchange(&queue->is_live, false)) return;
  queue->next_destroyed = queues.destroyed;
  queues.destroyed = queue;
}

void queues_destroy_all(Api api) {
  for (Queue *queue = queues.all; queue; queue = queue->next) {
    if (queue->api != api) continue;
    error_free(queue_wait(queue));
    queue_destroy(queue);
  }
}
