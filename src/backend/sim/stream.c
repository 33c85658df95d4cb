// A stream's first command has a time at which it is due. One thread, the dispatcher, sleeps until
// the earliest of those times, and gives each stream that is due to an engine: a thread that runs
// its commands. Mostly a waiter has done so by then.
#include "backend/sim/stream.h"

#include "backend/sim/random.h"
#include "base/clock.h"
#include "base/options.h"
#include "platform/fork.h"
#include "platform/lock.h"
#include "platform/worker.h"
#include "symbols/source.h"

#include <sched.h>

enum {
  DELAY_NANOSECONDS = 1000000,
  MOST_ENGINES = 128, // as many kernels as an NVIDIA GPU runs at once
};
#define NEVER UINT64_MAX

struct BackendStream {
  BackendDevice *device;
  STAILQ_HEAD(, SimCommand) commands; // the one that is running is still the first
  uint64_t submitted, finished;
  uint64_t last_kernel; // the position of its latest
  uint64_t due, random;
  bool is_taken;       // a thread is running its commands
  bool is_listed;      // among the busy
  bool is_interrupted; // its kernel was running in the parent when the process forked
  TAILQ_ENTRY(BackendStream) among_busy;
};

typedef struct {
  Worker *worker;
  BackendStream *stream; // NULL if it is idle
  bool has_run;
} Engine;

static struct {
  Lock lock;               // woken for the dispatcher
  pthread_cond_t progress; // woken when a command ends, or its stream is let go
  TAILQ_HEAD(, BackendStream) busy;
  uint64_t stream_count, submissions, next_dispatch;
  Worker *dispatcher;
  bool has_dispatcher;
  Engine engines[MOST_ENGINES];
} all = {
    .lock = LOCK(SIM_STREAMS),
    .progress = PTHREAD_COND_INITIALIZER,
    .busy = TAILQ_HEAD_INITIALIZER(all.busy),
    .next_dispatch = NEVER,
};

// With a seed half of all commands are put off, each for a time of its own. Without one, only
// those that find their stream idle are.
static void set_due(BackendStream *stream, bool was_idle) {
  uint64_t delay = was_idle ? DELAY_NANOSECONDS : 0;
  if (options.sim_seed)
    delay =
        random_below(&stream->random, 2) ? random_below(&stream->random, 4 * DELAY_NANOSECONDS) : 0;
  stream->due = delay ? clock_now() + delay : 0;
}

// A seed's delays matter only between streams, so a lone stream need not keep them for a waiter.
static bool may_hurry(const BackendStream *stream) {
  bool is_alone = TAILQ_FIRST(&all.busy) == stream && !TAILQ_NEXT(stream, among_busy);
  return !options.sim_seed || is_alone || stream->due <= clock_now();
}

static void unlist(BackendStream *stream) {
  if (stream->is_listed) TAILQ_REMOVE(&all.busy, stream, among_busy);
  stream->is_listed = false;
}

static void note_fault(BackendStream *stream, const SimCommand *command, Error *error) {
  SimFault *fault = &stream->device->fault;
  if (fault->has_happened) {
    error_free(error);
    return;
  }
  fault->error = error_mark_fault(error, FAULT_OTHER);
  fault->kernel = source_kernel_name(command->kernel_name, NULL);
  fault->handle = command->kernel;
  fault->stream = stream;
  fault->position = stream->finished + 1;
  fault->has_happened = true;
}

// Whoever asks takes a fault for that of the kernel which it launched last, unless told otherwise.
static Error *fault_of(const BackendStream *stream) {
  const SimFault *fault = &stream->device->fault;
  if (!fault->has_happened) return NULL;
  Error *error = error_copy(fault->error);
  if (fault->stream == stream && fault->position >= stream->last_kernel) return error;
  return error_wrap(error, "%s has failed", fault->kernel.chars);
}

static Error *run_command(const BackendStream *stream, SimCommand *command) {
  if (stream->device->fault.has_happened) return NULL;
  if (!stream->is_interrupted) return command->run(command);
  return error_advise(error_new(ERROR_DEVICE, "it was running when the process forked"),
                      "wait for it before the fork");
}

// The caller has taken the stream, and holds the lock.
static void run_first(BackendStream *stream) {
  SimCommand *command = STAILQ_FIRST(&stream->commands);
  lock_release(&all.lock);
  Error *error = run_command(stream, command);
  lock_take(&all.lock);
  if (error) note_fault(stream, command, error);
  STAILQ_REMOVE_HEAD(&stream->commands, in_stream);
  free(command);
  if (++stream->finished == stream->submitted)
    unlist(stream);
  else
    set_due(stream, false);
  pthread_cond_broadcast(&all.progress);
}

// For a stream that is being left to itself.
static void schedule(const BackendStream *stream) {
  if (!stream->is_listed || stream->is_taken || stream->due >= all.next_dispatch) return;
  all.next_dispatch = stream->due;
  lock_wake_all(&all.lock);
}

static void run_engine(void *argument) {
  Engine *engine = argument;
  HOLD(&all.lock);
  BackendStream *stream = engine->stream;
  do run_first(stream);
  while (stream->finished < stream->submitted && stream->due <= clock_now());
  stream->is_taken = false;
  engine->stream = NULL;
  schedule(stream);
}

// If there is no engine to be had, the stream is due again a little later.
static void start_engine(BackendStream *stream) {
  Engine *engine = all.engines;
  while (engine < all.engines + MOST_ENGINES && engine->stream) engine++;
  stream->due = clock_now() + DELAY_NANOSECONDS;
  if (engine == all.engines + MOST_ENGINES) return;
  if (engine->has_run) worker_finish(engine->worker);
  Error *error = worker_start(&engine->worker, run_engine, engine);
  engine->has_run = stream->is_taken = !error;
  engine->stream = error ? NULL : stream;
  error_free(error);
}

static void start_due_streams(void) {
  uint64_t now = clock_now();
  all.next_dispatch = NEVER;
  for (BackendStream *stream = TAILQ_FIRST(&all.busy); stream;
       stream = TAILQ_NEXT(stream, among_busy)) {
    if (!stream->is_taken && stream->due <= now) start_engine(stream);
    if (!stream->is_taken) all.next_dispatch = MIN(all.next_dispatch, stream->due);
  }
}

static void dispatch(void *unused) {
  HOLD(&all.lock);
  for (;;) {
    if (all.next_dispatch == NEVER)
      lock_wait(&all.lock);
    else if (!lock_wait_until(&all.lock, all.next_dispatch))
      start_due_streams();
  }
}

// A child has none of the threads. What its parent had queued runs there only if it is asked for.
static void forget_parent(void) {
  for (BackendStream *stream; (stream = TAILQ_FIRST(&all.busy)); unlist(stream)) {
    stream->is_interrupted |= stream->is_taken && STAILQ_FIRST(&stream->commands)->kernel_name;
    stream->is_taken = false;
  }
  for (int i = 0; i < MOST_ENGINES; i++) all.engines[i] = (Engine){all.engines[i].worker};
  all.progress = (pthread_cond_t)PTHREAD_COND_INITIALIZER;
  all.next_dispatch = NEVER;
  all.has_dispatcher = false;
}

static Error *list_as_busy(BackendStream *stream) {
  if (!all.has_dispatcher) TRY(worker_start(&all.dispatcher, dispatch, NULL));
  all.has_dispatcher = true;
  if (stream->is_listed) return NULL;
  TAILQ_INSERT_TAIL(&all.busy, stream, among_busy);
  stream->is_listed = true;
  set_due(stream, true);
  return NULL;
}

Error *sim_create_stream(BackendDevice *device, BackendStream **created) {
  BackendStream *stream = *created = malloc(sizeof *stream);
  if (!stream) return error_out_of_host_memory();
  fork_reset_in_child(forget_parent);
  HOLD(&all.lock);
  *stream = (BackendStream){device, STAILQ_HEAD_INITIALIZER(stream->commands),
                            .random = (uint64_t)options.sim_seed << 32 | all.stream_count++};
  return NULL;
}

Error *sim_submit(BackendStream *stream, SimCommand *command) {
  HOLD(&all.lock);
  Error *error = list_as_busy(stream);
  if (error) {
    free(command);
    return error;
  }
  STAILQ_INSERT_TAIL(&stream->commands, command, in_stream);
  command->serial = ++all.submissions;
  stream->submitted++;
  if (command->kernel_name) stream->last_kernel = stream->submitted;
  schedule(stream);
  return NULL;
}

bool sim_is_idle(const BackendStream *stream) {
  HOLD(&all.lock);
  return stream->finished == stream->submitted;
}

SimPoint sim_end_of(BackendStream *stream) {
  HOLD(&all.lock);
  return (SimPoint){stream, stream->submitted};
}

static void sleep_until_due(const BackendStream *stream) {
  const struct timespec due = {(time_t)(stream->due / 1000000000),
                               (long)(stream->due % 1000000000)};
  pthread_cond_clockwait(&all.progress, &all.lock.mutex, CLOCK_MONOTONIC, &due);
}

// The lock is held, and is let go of meanwhile.
static void advance_to(SimPoint point) {
  BackendStream *stream = point.stream;
  while (stream->finished < point.position) {
    if (stream->is_taken) {
      pthread_cond_wait(&all.progress, &all.lock.mutex);
    } else if (!may_hurry(stream)) {
      sleep_until_due(stream);
    } else {
      stream->is_taken = true;
      run_first(stream);
      stream->is_taken = false;
    }
  }
  schedule(stream);
}

Error *sim_wait_for_point(SimPoint point) {
  if (!point.stream) return NULL;
  HOLD(&all.lock);
  advance_to(point);
  return fault_of(point.stream);
}

// A thread that asks must not be held up, so it has an engine do the work.
static Error *look_at(SimPoint point, bool *is_reached) {
  BackendStream *stream = point.stream;
  HOLD(&all.lock);
  if ((*is_reached = stream->finished >= point.position)) return fault_of(stream);
  TRY(list_as_busy(stream));
  if (!stream->is_taken && may_hurry(stream)) start_engine(stream);
  schedule(stream);
  return NULL;
}

Error *sim_query_point(SimPoint point, bool *is_reached) {
  *is_reached = true;
  if (point.stream) TRY(look_at(point, is_reached));
  if (!*is_reached) sched_yield(); // the engine may need this processor
  return NULL;
}

Error *sim_query(BackendDevice *device, BackendStream *stream, bool *is_idle) {
  return sim_query_point(sim_end_of(stream), is_idle);
}

Error *sim_wait(BackendDevice *device, BackendStream *stream) {
  return sim_wait_for_point(sim_end_of(stream));
}

static BackendStream *stream_with_work_up_to(const BackendDevice *device, uint64_t serial) {
  BackendStream *stream = TAILQ_FIRST(&all.busy);
  while (stream && (stream->device != device || STAILQ_FIRST(&stream->commands)->serial > serial))
    stream = TAILQ_NEXT(stream, among_busy);
  return stream;
}

void sim_wait_for_device(const BackendDevice *device) {
  HOLD(&all.lock);
  uint64_t last = all.submissions;
  for (BackendStream *stream; (stream = stream_with_work_up_to(device, last));)
    advance_to((SimPoint){stream, stream->finished + 1});
}
