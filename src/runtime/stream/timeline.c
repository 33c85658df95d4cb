#include "runtime/stream/timeline.h"

#include "base/clock.h"

// Below this two stamps would cost more than the copy, which is often a reduction's one variable.
enum { LEAST_TIMED_ON_DEVICE = 4 * KIB };

static void tell(Lap *lap, EventKind kind) {
  if (lap->routine.call.name) lap->event.routine = &lap->routine;
  lap->event.kind = kind;
  lap->event.tool_word = &lap->tool_word;
  if (event_is_wanted(kind)) event_deliver(&lap->event);
}

static void tell_queued(Lap *lap) {
  if (lap->event.kind == EVENT_COPY) tell(lap, EVENT_COPY_QUEUED);
  if (lap->event.kind == EVENT_LAUNCH) tell(lap, EVENT_LAUNCH_QUEUED);
}

static Error *start_round(Timeline *timeline) {
  timeline->is_timed =
      event_is_any_wanted(EVENT_BIT(EVENT_COPY_FINISHED) | EVENT_BIT(EVENT_KERNEL_FINISHED));
  return timeline->is_timed ? stopwatch_start_round(&timeline->stopwatch) : NULL;
}

// A tiny step lasts from now until the next stamp. If none follows, that is when the host has
// finished waiting, so it must be waiting.
static Error *stamp_start(Timeline *timeline, const Event *note, size_t size, size_t *stamp) {
  timeline->is_step_tiny = note->kind == EVENT_COPY && size < LEAST_TIMED_ON_DEVICE &&
                           timeline->is_awaited && !timeline->stopwatch.device->info.is_synchronous;
  if (!timeline->is_timed) return NULL;
  return timeline->is_step_tiny ? stopwatch_stamp_on_host(&timeline->stopwatch, stamp)
                                : stopwatch_stamp(&timeline->stopwatch, stamp);
}

static size_t size_of(const Event *note) { return note->kind == EVENT_COPY ? note->data.size : 0; }

// A tool takes a copy's two events for brackets, so only the last of a step stays open. Copies that
// move together share their time by size.
Error *timeline_begin_step(Timeline *timeline, const Event *notes, size_t count) {
  if (!count) return NULL;
  if (!timeline->laps.count) TRY(start_round(timeline));
  TRY(VECTOR_RESERVE(&timeline->laps, count));
  Lap *laps = timeline->laps.items + (timeline->first_open = timeline->laps.count);
  size_t total = 0, done = 0, stamp = 0;
  for (size_t i = 0; i < count; i++) {
    if (i) tell_queued(&laps[i - 1]);
    Lap *lap = VECTOR_PUT(&timeline->laps, (Lap){notes[i]});
    if (notes[i].kind == EVENT_ROUTINE_BEGAN) lap->routine = *notes[i].routine;
    tell(lap, notes[i].kind);
    total += size_of(&notes[i]);
  }
  TRY(stamp_start(timeline, notes, total, &stamp));
  for (size_t i = 0; i < count; i++) {
    laps[i].first_stamp = stamp;
    laps[i].from = total ? (double)done / (double)total : 0;
    laps[i].to = total ? (double)(done += size_of(&notes[i])) / (double)total : 1;
  }
  return NULL;
}

Error *timeline_end_step(Timeline *timeline) {
  size_t stamp = timeline->stopwatch.used, count = timeline->laps.count;
  if (timeline->is_timed && !timeline->is_step_tiny)
    TRY(stopwatch_stamp(&timeline->stopwatch, &stamp));
  for (size_t i = timeline->first_open; i < count; i++) timeline->laps.items[i].last_stamp = stamp;
  Lap *last = &timeline->laps.items[count - 1];
  tell_queued(last);
  if (timeline->is_timed) return NULL;
  last->event.began = last->event.ended = clock_now();
  if (last->event.kind == EVENT_ROUTINE_BEGAN) tell(last, EVENT_ROUTINE_ENDED);
  timeline_discard(timeline);
  return NULL;
}

static void tell_finished(const Stopwatch *stopwatch, Lap *lap) {
  uint64_t first = stopwatch->stamps.items[lap->first_stamp].time;
  double length = (double)(MAX(stopwatch->stamps.items[lap->last_stamp].time, first) - first);
  lap->event.began = first + (uint64_t)(length * lap->from);
  lap->event.ended = first + (uint64_t)(length * lap->to);
  if (lap->event.kind == EVENT_ROUTINE_BEGAN)
    tell(lap, EVENT_ROUTINE_ENDED);
  else
    tell(lap, lap->event.kind == EVENT_COPY_QUEUED ? EVENT_COPY_FINISHED : EVENT_KERNEL_FINISHED);
}

Error *timeline_report(Timeline *timeline) {
  size_t end;
  Error *error = stopwatch_stamp_on_host(&timeline->stopwatch, &end);
  if (!error) error = stopwatch_read(&timeline->stopwatch, timeline->is_awaited);
  if (!error)
    FOR_EACH (lap, &timeline->laps) tell_finished(&timeline->stopwatch, lap);
  timeline_discard(timeline);
  return error;
}

void timeline_discard(Timeline *timeline) { VECTOR_CLEAR(&timeline->laps); }
