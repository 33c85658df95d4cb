#include "runtime/stream/queue.h"

#include "platform/fork.h"
#include "platform/worker.h"
#include "runtime/program/fault.h"
#include "symbols/source.h"

#include <string.h>

// Observers hear of finished work only when the stream is idle. Past the first number the queue
// looks whether it is, and past the second it waits.
enum { MANY_UNREPORTED = 64, MOST_UNREPORTED = 4096 };

typedef struct Waiting {
  STAILQ_ENTRY(Waiting) in_backlog;
  Command command;
  _Alignas(max_align_t) uint8_t data[];
} Waiting;

// A thread that waits for the work before its own place in the backlog.
typedef struct {
  Queue *queue;
  bool takes_failure, is_done;
  Error *failure;
} Waiter;

struct Queue {
  Device *device;
  _Atomic(Api) api;
  void *owner;
  Queue *next, *next_destroyed;
  atomic_bool is_live;
  QueueTie tie;

  Lock lock; // held to write the rest, and to read what is not atomic; woken on catching up
  atomic_bool has_launches, is_settled;
  uint64_t submitted; // commands
  bool is_behind;     // then the next three are the worker's, which uses them without the lock
  Stream *stream;
  _Atomic(const char *) latest_kernel; // of those since the last wait
  atomic_bool has_other_kernels;
  STAILQ_HEAD(, Waiting) backlog;
  Worker *worker;
  bool worker_has_job;
  Waiter *served_waiter; // whose place the worker has just passed
  bool is_lost;          // its work stayed with the parent of a fork
  Error *failure;        // the first since the last queue_wait
};

static struct {
  _Atomic(Queue *) all; // newest first
  Lock lock;            // held to add to that list, and guards the other
  Queue *destroyed;
} queues = {.lock = LOCK(QUEUE_LIST)};

static _Thread_local const Queue *served; // by this thread, which a host function may take to exit

bool queue_is_live(const Queue *queue) { return queue->is_live; }
Device *queue_device(const Queue *queue) { return queue->device; }
Api queue_api(const Queue *queue) { return queue->api; }
void *queue_owner(const Queue *queue) { return queue->owner; }
Queue *queue_next(const Queue *queue) { return queue ? queue->next : queues.all; }
QueueTie *queue_tie(Queue *queue) { return &queue->tie; }
bool queue_is_settled(const Queue *queue) { return queue->is_settled; }

// A driver does not tell which kernel has faulted, and may tell of it in any later call.
Error *queue_blame_kernels(const Queue *queue, Error *error) {
  if (!error || error_kind(error) != ERROR_DEVICE) return error;
  const char *suspect = queue->latest_kernel;
  const char *others = suspect && queue->has_other_kernels ? " or one before it" : "";
  for (const Queue *other = queues.all; other && error_fault(error); other = other->next) {
    const char *name = other->latest_kernel;
    if (other == queue || other->device != queue->device || !name) continue;
    if (suspect || other->has_other_kernels) others = " or another that was queued";
    if (!suspect) suspect = name;
  }
  if (!suspect) return error;
  return error_wrap(fault_explain(queue->device, error), "%s%s",
                    source_kernel_name(suspect, NULL).chars, others);
}

static Error *drain(Queue *queue) {
  Error *error = queue_blame_kernels(queue, stream_drain(queue->stream));
  Error *none = NULL, *fault = error && error_fault(error) ? error_copy(error) : NULL;
  if (fault && !atomic_compare_exchange_strong(&queue->device->lasting_fault, &none, fault))
    error_free(fault);
  queue->latest_kernel = NULL;
  queue->has_other_kernels = false;
  return error_first(error, stream_report(queue->stream));
}

// The worker runs it. The failure is noted first, so that the function may take it.
static Error *run_host_function(Queue *queue, const Command *command) {
  Error *error = drain(queue);
  bool has_just_failed = error;
  lock_take(&queue->lock);
  const Error *failure = queue->failure = error_first(queue->failure, error);
  lock_release(&queue->lock);
  if (failure && command->host.on_failure)
    command->host.on_failure(command->host.argument, failure);
  else if (!has_just_failed)
    command->host.function(command->host.argument);
  return NULL;
}

static Error *run_event(Queue *queue, const Command *command) {
  Error *error = command->kind == COMMAND_RECORD
                     ? queue_event_record(command->event, queue->stream, queue->failure)
                     : queue_event_hold_up(command->event, queue->device, queue->stream);
  queue_event_release(command->event);
  return queue_blame_kernels(queue, error);
}

static Error *run(Queue *queue, const Command *command) {
  if (command->kind == COMMAND_HOST_FUNCTION) return run_host_function(queue, command);
  if (command->kind >= COMMAND_RECORD) return run_event(queue, command);
  size_t unreported = stream_unreported_count(queue->stream);
  if (command_blocks(command, queue->device) || unreported >= MOST_UNREPORTED ||
      (unreported && unreported % MANY_UNREPORTED == 0 && stream_is_finished(queue->stream)))
    TRY(drain(queue));
  TRY(queue_blame_kernels(queue, command_run(command, queue->device, queue->stream)));
  if (command->kind != COMMAND_LAUNCH || !stream_has_work(queue->stream)) return NULL;
  const char *name = command->launch.kernel->name;
  if (queue->latest_kernel == name) return NULL;
  if (queue->latest_kernel && !queue->has_other_kernels) queue->has_other_kernels = true;
  queue->latest_kernel = name;
  return NULL;
}

// Takes over `error`, the result of the command before. Returns NULL once the queue has caught up.
static Waiting *take_next(Queue *queue, Error *error) {
  HOLD(&queue->lock);
  queue->failure = error_first(queue->failure, error);
  Waiting *next = STAILQ_FIRST(&queue->backlog);
  if (next) STAILQ_REMOVE_HEAD(&queue->backlog, in_backlog);
  queue->is_behind = next;
  // A waiter goes on only now, so that it finds the queue finished if nothing came after it.
  if (queue->served_waiter) queue->served_waiter->is_done = true;
  if (queue->served_waiter || !next) lock_wake_all(&queue->lock);
  queue->served_waiter = NULL;
  return next;
}

static void work_off_backlog(void *argument) {
  Queue *queue = argument;
  served = queue;
  Error *error = NULL;
  for (Waiting *waiting; (waiting = take_next(queue, error)); free(waiting))
    error = run(queue, &waiting->command);
}

static Error *fall_behind(Queue *queue) {
  if (queue->is_behind) return NULL;
  if (queue->worker_has_job) worker_finish(queue->worker); // it is on its way out
  Error *error = worker_start(&queue->worker, work_off_backlog, queue);
  queue->is_behind = queue->worker_has_job = !error;
  return error;
}

static Error *add_to_backlog(Queue *queue, const Command *command) {
  TRY(fall_behind(queue));
  const Bytes data = command->data;
  Waiting *waiting = malloc(sizeof *waiting + data.size);
  if (!waiting) return error_out_of_host_memory();
  waiting->command = *command;
  if (data.size) waiting->command.data.data = memcpy(waiting->data, data.data, data.size);
  STAILQ_INSERT_TAIL(&queue->backlog, waiting, in_backlog);
  return NULL;
}

// Needs the queue's lock.
static void count(Queue *queue, const Command *command) {
  queue->submitted++;
  atomic_store_explicit(&queue->is_settled, false, memory_order_relaxed);
  if (command->kind == COMMAND_LAUNCH)
    atomic_store_explicit(&queue->has_launches, true, memory_order_relaxed);
  if (command->kind != COMMAND_RECORD || command->event->is_timed)
    atomic_store_explicit(&queue->tie.work, queue->tie.work + 1, memory_order_relaxed);
}

static Error *lost_by_fork(void) {
  return error_advise(
      error_new(ERROR_UNAVAILABLE, "the stream's work stayed with the parent of a fork"),
      "wait for it before the fork");
}

Error *queue_submit(Queue *queue, const Command *command) {
  HOLD(&queue->lock);
  count(queue, command);
  if (!queue->is_behind && !queue->is_lost && !command_blocks(command, queue->device))
    return run(queue, command);
  Error *error = queue->is_lost ? lost_by_fork() : add_to_backlog(queue, command);
  if (error && command->kind >= COMMAND_RECORD) queue_event_release(command->event);
  return error;
}

Error *queue_record(Queue *queue, bool is_timed, QueueEvent **event) {
  TRY(queue_event_acquire(queue->device, is_timed, event));
  (*event)->queue = queue;
  queue_event_retain(*event);
  Error *error = queue_submit(queue, &(Command){COMMAND_RECORD, .event = *event});
  if (error) queue_event_release(*event);
  return error;
}

Error *queue_order_after(Queue *queue, QueueEvent *event) {
  if (event->queue == queue) return NULL;
  queue_event_retain(event);
  return queue_submit(queue, &(Command){COMMAND_AWAIT, .event = event});
}

// Needs the queue's lock, and the right to its failure.
static Error *take_failure(Queue *queue) {
  Error *failure = queue->failure ? queue->failure : error_copy(queue->device->lasting_fault);
  queue->failure = NULL;
  return failure;
}

// These two run as a host function, once the stream has been drained.
static void wake_after_failure(void *argument, const Error *failure) {
  Waiter *waiter = argument;
  Queue *queue = waiter->queue;
  HOLD(&queue->lock);
  if (waiter->takes_failure) waiter->failure = take_failure(queue);
  queue->served_waiter = waiter;
}

static void wake(void *waiter) { wake_after_failure(waiter, NULL); }

// Waiting for the backlog to be empty could take for ever, while other threads submit.
static Error *wait_in_backlog(Queue *queue, bool takes_failure) {
  Waiter waiter = {queue, takes_failure};
  Error *error = add_to_backlog(
      queue, &(Command){COMMAND_HOST_FUNCTION, .host = {wake, &waiter, wake_after_failure}});
  while (error ? queue->is_behind : !waiter.is_done) lock_wait(&queue->lock);
  return error ? error : waiter.failure;
}

// Lets go of the lock meanwhile, so that other threads can submit. Returns whether the work that
// was there has finished well, and newer work has come.
static bool is_overtaken_while_waiting(Queue *queue) {
  uint64_t submitted = queue->submitted;
  Error *error = stream_begin_free_wait(queue->stream);
  lock_release(&queue->lock);
  if (!error) error = stream_wait_freely(queue->stream);
  lock_take(&queue->lock);
  if (!error && queue->submitted == submitted) stream_end_free_wait(queue->stream);
  error_free(error); // the drain meets it again
  return !error && queue->submitted != submitted;
}

// Needs the queue's lock. Afterwards the queue refers to nothing of the work that it had.
static Error *empty(Queue *queue, bool takes_failure) {
  if (queue->is_behind) return wait_in_backlog(queue, takes_failure);
  if (!queue->is_lost) queue->failure = error_first(queue->failure, drain(queue));
  atomic_store_explicit(&queue->has_launches, false, memory_order_relaxed);
  atomic_store_explicit(&queue->is_settled, true, memory_order_release);
  if (!takes_failure) return NULL;
  return queue->is_lost ? lost_by_fork() : take_failure(queue);
}

static Error *settle(Queue *queue, bool takes_failure) {
  HOLD(&queue->lock);
  bool may_wait_freely = !queue->is_behind && !queue->is_lost && stream_has_work(queue->stream);
  if (may_wait_freely && is_overtaken_while_waiting(queue) && !queue->failure) return NULL;
  return empty(queue, takes_failure);
}

void queue_settle(Queue *queue) {
  if (queue != served && !queue->is_settled) error_free(settle(queue, false));
}

Error *queue_wait(Queue *queue) {
  if (queue != served) return settle(queue, true);
  return error_new(ERROR_INVALID, "a host function cannot wait for the queue that runs it");
}

// A thread that holds the lock may be waiting for the device.
static bool look(Queue *queue, Error **failure) {
  if (!lock_try(&queue->lock)) return queue->is_settled;
  bool is_finished = !queue->is_behind && (queue->is_lost || stream_is_finished(queue->stream));
  Error *error = is_finished ? empty(queue, failure) : NULL;
  if (failure) *failure = error;
  lock_release(&queue->lock);
  return is_finished;
}

bool queue_is_finished(Queue *queue) { return look(queue, NULL); }

Error *queue_query(Queue *queue, bool *is_finished) {
  Error *failure = NULL;
  *is_finished = look(queue, &failure);
  return failure;
}

static void let_go_of_work(Queue *queue) {
  HOLD(&queue->lock);
  error_free(empty(queue, false));
}

void queues_settle_launches(const Device *device) {
  for (Queue *queue = queues.all; queue; queue = queue->next)
    if (queue->device == device && queue->has_launches && queue != served) let_go_of_work(queue);
}

// A host function that has called exit holds up its own queue, and any that follows that one.
void queues_settle_for_exit(void) {
  for (Queue *queue = queues.all; queue && !served; queue = queue->next)
    if (!queue->is_settled && (queue->has_launches || queue->api == API_CUDA))
      let_go_of_work(queue);
}

Error *queues_wait(Api api, const Device *device) {
  Error *error = NULL;
  for (Queue *queue = queues.all; queue; queue = queue->next)
    if (queue->api == api && queue->device == device) error = error_first(error, queue_wait(queue));
  return error;
}

void queues_report(void) {
  for (Queue *queue = queues.all; queue; queue = queue->next) {
    if (!lock_try(&queue->lock)) continue;
    if (!queue->is_behind && !queue->is_settled && stream_unreported_count(queue->stream))
      error_free(empty(queue, false));
    lock_release(&queue->lock);
  }
}

// A child has none of the threads that work off a backlog or serve a kernel's calls, and it does
// not wait for its parent's work unless it asks to.
static void forget_backlogs(void) {
  for (Queue *queue = queues.all; queue; queue = queue->next) {
    queue->is_lost |= queue->is_behind || stream_may_call_host(queue->stream);
    STAILQ_INIT(&queue->backlog);
    queue->is_behind = queue->worker_has_job = queue->has_launches = false;
    queue->is_settled = true;
  }
}

// Needs the list's lock.
static Queue *take_destroyed(const Device *device) {
  for (Queue **link = &queues.destroyed; *link; link = &(*link)->next_destroyed) {
    Queue *queue = *link;
    if (queue->device != device || queue->is_lost || !queue_is_finished(queue)) continue;
    *link = queue->next_destroyed;
    return queue;
  }
  return NULL;
}

// Needs the list's lock.
static Error *add_queue(Device *device, Api api, bool is_default, Queue **made) {
  Queue *queue = malloc(sizeof *queue);
  if (!queue) return error_out_of_host_memory();
  *queue = (Queue){.device = device, .api = api, .lock = LOCK(QUEUE), .is_settled = true};
  STAILQ_INIT(&queue->backlog);
  Error *error = (is_default ? stream_acquire_default : stream_acquire)(device, &queue->stream);
  if (error) {
    free(queue);
    return error;
  }
  fork_reset_in_child(forget_backlogs);
  queue->next = queues.all;
  queues.all = *made = queue;
  return NULL;
}

Error *queue_create(Device *device, Api api, void *owner, Queue **made) {
  HOLD(&queues.lock);
  Queue *queue = take_destroyed(device);
  if (queue)
    error_free(queue_wait(queue));
  else
    TRY(add_queue(device, api, false, &queue));
  queue->api = api;
  queue->owner = owner;
  queue->tie.is_tied = false;
  queue->is_live = true;
  *made = queue;
  return NULL;
}

Error *queue_find_default(Device *device, Api api, Queue **queue) {
  if ((*queue = device->default_queue)) return NULL;
  HOLD(&queues.lock);
  if ((*queue = device->default_queue)) return NULL;
  TRY(add_queue(device, api, true, queue));
  (*queue)->is_live = true;
  device->default_queue = *queue;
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
