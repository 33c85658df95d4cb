// Times the work on one stream with the device's own timestamps, and tells them on clock_now's
// scale. On a synchronous device a stamp reads the host's clock.
#pragma once

#include "runtime/device.h"

typedef struct {
  BackendEvent *event;
  uint64_t time;
  bool is_on_device; // in this round
} Stamp;

// All zero but for the first two fields at first. One thread uses it at a time.
typedef struct {
  const Device *device;
  BackendStream *stream;
  Stamp anchor;                 // a moment that is known on both clocks
  BackendStream *anchor_stream; // an idle one, so that setting the anchor waits for no work
  VECTOR(Stamp) stamps;         // kept, with their events, for the next round
  size_t used;
} Stopwatch;

MUST_USE Error *stopwatch_start_round(Stopwatch *stopwatch);
// Stamps the moment at which the work queued so far will have finished.
MUST_USE Error *stopwatch_stamp(Stopwatch *stopwatch, size_t *index);
// Stamps the present moment, or that of the stamp before if it is later. It costs the device
// nothing.
MUST_USE Error *stopwatch_stamp_on_host(Stopwatch *stopwatch, size_t *index);
// Fills in the times of the round's stamps. The stream is idle, and the last stamp is the host's.
// `was_waiting` says that the host took it as soon as the work had finished.
MUST_USE Error *stopwatch_read(Stopwatch *stopwatch, bool was_waiting);
