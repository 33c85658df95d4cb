// The events about one stream's work: each copy or launch is told before and after it is queued,
// and with the device's times once it has finished. It changes nothing of what is queued, but for
// the timestamps. One thread uses it at a time.
#pragma once

#include "event/event.h"
#include "runtime/stream/stopwatch.h"

// A copy, kernel or routine that is on the stream. It takes a part of the time between two stamps.
typedef struct {
  Event event;
  EventRoutine routine; // the event's, if it is about one
  uint64_t tool_word;
  size_t first_stamp, last_stamp;
  double from, to; // between 0 and 1
} Lap;

// All zero at first, but for what its stopwatch needs.
typedef struct {
  Stopwatch stopwatch;
  bool is_awaited; // the host will wait as soon as it has queued the work; the owner's to set
  bool is_timed, is_step_tiny;
  VECTOR(Lap) laps;
  size_t first_open; // the laps from here on are of the step that is being queued
} Timeline;

// Around one step of the driver. `notes` are of EVENT_COPY, EVENT_LAUNCH or
// EVENT_ROUTINE_BEGAN. A step with none is a further part of the one before.
MUST_USE Error *timeline_begin_step(Timeline *timeline, const Event *notes, size_t count);
MUST_USE Error *timeline_end_step(Timeline *timeline);
// Tells what has finished. The stream is idle.
MUST_USE Error *timeline_report(Timeline *timeline);
// The same for a stream whose work has failed, of which nothing is told.
void timeline_discard(Timeline *timeline);
