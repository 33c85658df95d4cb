#include "openmp/watch.h"

#include "base/clock.h"
#include "openmp/construct.h"
#include "openmp/map/inspect.h"

#include <string.h>

// A copy of this size takes so long that two stamps of its own cost nothing worth mentioning.
enum { LEAST_TIMED_ALONE = 512 * KIB };
// Below this they would cost more than the copy, which is often a reduction's one variable.
enum { LEAST_TIMED_ON_DEVICE = 4 * KIB };

#define TELL(construct, kind, ...)                                                                 \
  EMIT(kind, (construct)->plan.device, (construct)->plan.site, (construct)->plan.scope, __VA_ARGS__)

Error *watch_begin(Construct *construct) {
  static _Atomic(uint64_t) latest_id;
  Watch *watch = &construct->watch;
  watch->scope = (EventScope){++latest_id, construct->plan.kind, construct->is_nowait,
                              event_take_caller(), clock_now()};
  construct->plan.scope = &watch->scope;
  TELL(construct, EVENT_CONSTRUCT_BEGAN, .began = watch->scope.began);

  watch->is_timed = event_is_wanted(EVENT_COPY_FINISHED) || event_is_wanted(EVENT_KERNEL_FINISHED);
  watch->stopwatch.device = construct->target->device;
  watch->stopwatch.stream = construct->stream;
  return watch->is_timed ? stopwatch_reset(&watch->stopwatch) : NULL;
}

// An event that there is no memory for is lost, rather than the construct.
void watch_clauses(Construct *construct, EventKind kind) {
  if (!event_is_wanted(kind)) return;
  Watch *watch = &construct->watch;
  size_t count = construct->plan.items.count;
  VECTOR_CLEAR(&watch->clauses);
  Error *error = VECTOR_RESERVE(&watch->clauses, count);
  if (!error) {
    map_describe_items(&construct->plan, watch->clauses.items);
    TELL(construct, kind, .clauses = {watch->clauses.items, count});
  }
  error_free(error);
}

void watch_start_step(Construct *construct) {
  const Plan *plan = &construct->plan;
  if (plan->allocations.count || plan->frees.count) construct->watch.step_began = clock_now();
}

void watch_end_step(Construct *construct, EventKind kind) {
  const Plan *plan = &construct->plan;
  size_t size = 0;
  if (!(kind == EVENT_ALLOCATED ? plan->allocations.count : plan->frees.count)) return;
  if (kind == EVENT_ALLOCATED)
    FOR_EACH (allocation, &plan->allocations) size += allocation->size;
  TELL(construct, kind, .data = {.size = size}, .began = construct->watch.step_began,
       .ended = clock_now());
}

static Error *stamp(Watch *watch, size_t *index) {
  return watch->is_timed ? stopwatch_stamp(&watch->stopwatch, index) : NULL;
}

static void tell(Lap *lap, EventKind kind) {
  lap->event.kind = kind;
  lap->event.tool_word = &lap->tool_word;
  if (event_is_wanted(kind)) event_deliver(&lap->event);
}

// Copies that are queued together: some pieces, or else one set of rows.
typedef struct {
  Direction direction;
  const Event *copies;
  size_t copy_count;
  const Piece *pieces;
  size_t piece_count;
  const Rows *rows;
} Batch;

// A tiny batch lasts from now until the next stamp. If none follows, that is when the host has
// finished waiting, so it must be waiting.
static Error *queue_timed(Construct *construct, const Batch *batch, size_t size, size_t *first,
                          size_t *last) {
  Watch *watch = &construct->watch;
  bool is_tiny = watch->is_timed && size < LEAST_TIMED_ON_DEVICE && !construct->is_nowait &&
                 !construct->target->device->info.is_synchronous;
  TRY(is_tiny ? stopwatch_stamp_on_host(&watch->stopwatch, first) : stamp(watch, first));
  TRY(batch->rows
          ? stream_copy_rows(construct->stream, batch->direction, batch->rows)
          : stream_copy(construct->stream, batch->direction, batch->pieces, batch->piece_count));
  *last = *first + 1;
  return is_tiny ? NULL : stamp(watch, last);
}

static Error *queue_batch(Construct *construct, const Batch *batch) {
  Watch *watch = &construct->watch;
  TRY(VECTOR_RESERVE(&watch->laps, batch->copy_count));
  Lap *laps = watch->laps.items + watch->laps.count;
  size_t total = 0, done = 0, first = 0, last = 0;
  for (size_t i = 0; i < batch->copy_count; i++) {
    tell(VECTOR_PUT(&watch->laps, (Lap){batch->copies[i]}), EVENT_COPY);
    total += batch->copies[i].data.size;
  }
  TRY(queue_timed(construct, batch, total, &first, &last));
  for (Lap *lap = laps; lap < laps + batch->copy_count; lap++) {
    lap->first_stamp = first;
    lap->last_stamp = last;
    lap->from = (double)done / (double)MAX(total, 1);
    lap->to = (double)(done += lap->event.data.size) / (double)MAX(total, 1);
    tell(lap, EVENT_COPY_QUEUED);
  }
  return NULL;
}

// Small copies stay packed, as they are when nobody watches. But whoever wants to hear that a copy
// has been queued takes its two events for brackets, and gets the copies one at a time.
static size_t batch_length(const Event *copies, size_t count) {
  if (copies->data.size >= LEAST_TIMED_ALONE || event_is_wanted(EVENT_COPY_QUEUED)) return 1;
  size_t length = 1;
  while (length < count && copies[length].data.size < LEAST_TIMED_ALONE) length++;
  return length;
}

// The plan has noted a copy for each run of pieces, in their order, and then one for each set of
// rows.
Error *watch_copy(Construct *construct, Direction direction) {
  Plan *plan = &construct->plan;
  const Pieces *pieces = direction == TO_DEVICE ? &plan->uploads : &plan->downloads;
  const RowSets *row_sets = direction == TO_DEVICE ? &plan->row_uploads : &plan->row_downloads;
  Events *copies = direction == TO_DEVICE ? &plan->noted_uploads : &plan->noted_downloads;
  size_t run_count = copies->count - row_sets->count, run = 0, piece = 0;
  while (run < run_count) {
    Batch batch = {direction, &copies->items[run], .pieces = pieces->items + piece};
    run += batch.copy_count = batch_length(batch.copies, run_count - run);
    uintptr_t end = run < run_count ? copies->items[run].data.device : UINTPTR_MAX;
    for (; piece < pieces->count && pieces->items[piece].device < end; piece++) batch.piece_count++;
    TRY(queue_batch(construct, &batch));
  }
  for (; run < copies->count; run++) {
    const Rows *rows = &row_sets->items[run - run_count];
    copies->items[run].data.is_strided = true;
    copies->items[run].data.rows = rows;
    TRY(queue_batch(construct, &(Batch){direction, &copies->items[run], 1, .rows = rows}));
  }
  copies->count = 0;
  return NULL;
}

Error *watch_launch(Construct *construct, const LaunchRequest *request, const Launch *launch) {
  Watch *watch = &construct->watch;
  const Plan *plan = &construct->plan;
  const Kernel *kernel = &construct->kernel->kernel;
  Event event = {EVENT_LAUNCH, plan->device, plan->site, plan->scope,
                 .launch = {construct->kernel->name, .trip_count = request->trip_count,
                            request->teams[0], kernel->info.registers,
                            kernel->info.shared_size + launch->shared_size, kernel->info.local_size,
                            plan->results.items, plan->results.count}};
  event.launch.frame = __builtin_frame_address(0);
  memcpy(event.launch.teams, launch->teams, sizeof launch->teams);
  memcpy(event.launch.threads, launch->threads, sizeof launch->threads);
  TRY(VECTOR_RESERVE(&watch->laps, 1));
  Lap *lap = VECTOR_PUT(&watch->laps, (Lap){event, .to = 1});
  tell(lap, EVENT_LAUNCH);
  TRY(stamp(watch, &lap->first_stamp));
  TRY(stream_launch(construct->stream, kernel, launch));
  TRY(stamp(watch, &lap->last_stamp));
  tell(lap, EVENT_LAUNCH_QUEUED);
  return NULL;
}

static void tell_finished(const Stopwatch *stopwatch, Lap *lap) {
  uint64_t first = stopwatch->stamps.items[lap->first_stamp].time;
  double length = (double)(MAX(stopwatch->stamps.items[lap->last_stamp].time, first) - first);
  lap->event.began = first + (uint64_t)(length * lap->from);
  lap->event.ended = first + (uint64_t)(length * lap->to);
  tell(lap, lap->event.kind == EVENT_COPY_QUEUED ? EVENT_COPY_FINISHED : EVENT_KERNEL_FINISHED);
}

Error *watch_collect(Construct *construct) {
  Watch *watch = &construct->watch;
  if (watch->is_timed) {
    size_t end;
    TRY(stopwatch_stamp_on_host(&watch->stopwatch, &end));
    TRY(stopwatch_read(&watch->stopwatch, !construct->is_nowait));
    FOR_EACH (lap, &watch->laps) tell_finished(&watch->stopwatch, lap);
    watch->stopwatch.used = 0;
  }
  VECTOR_CLEAR(&watch->laps);
  return NULL;
}

void watch_end(Construct *construct) {
  TELL(construct, EVENT_CONSTRUCT_ENDED, .began = construct->watch.scope.began,
       .ended = clock_now());
}
