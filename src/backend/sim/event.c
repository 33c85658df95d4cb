#include "backend/sim/event.h"

#include "backend/sim/stream.h"
#include "base/clock.h"
#include "platform/lock.h"

struct BackendEvent {
  bool is_timed;
  SimPoint point;
  uint64_t recordings; // only the latest counts
  uint64_t time;       // when that was reached, or 0
};

static Lock lock = LOCK(SIM_EVENTS); // guards all events

Error *sim_create_event(BackendDevice *device, BackendEvent **event) {
  return (*event = calloc(1, sizeof **event)) ? NULL : error_out_of_host_memory();
}

Error *sim_create_timed_event(BackendDevice *device, BackendEvent **event) {
  TRY(sim_create_event(device, event));
  (*event)->is_timed = true;
  return NULL;
}

static BackendEvent snapshot_of(const BackendEvent *event) {
  HOLD(&lock);
  return *event;
}

typedef struct {
  SimCommand command;
  BackendEvent *event;
  uint64_t recording;
} Stamp;

static Error *run_stamp(SimCommand *command) {
  const Stamp *stamp = CONTAINER_OF(command, Stamp, command);
  HOLD(&lock);
  if (stamp->event->recordings == stamp->recording) stamp->event->time = clock_now();
  return NULL;
}

// An idle stream is there already, and its delay would only falsify the time.
static Error *stamp_in_order(BackendStream *stream, BackendEvent *event) {
  if (sim_is_idle(stream)) {
    event->time = clock_now();
    return NULL;
  }
  Stamp *stamp = malloc(sizeof *stamp);
  if (!stamp) return error_out_of_host_memory();
  *stamp = (Stamp){{run_stamp}, event, event->recordings};
  return sim_submit(stream, &stamp->command);
}

Error *sim_record(BackendDevice *device, BackendStream *stream, BackendEvent *event) {
  HOLD(&lock);
  event->recordings++;
  event->time = 0;
  if (event->is_timed) TRY(stamp_in_order(stream, event));
  event->point = sim_end_of(stream);
  return NULL;
}

Error *sim_wait_for_event(BackendDevice *device, BackendEvent *event) {
  return sim_wait_for_point(snapshot_of(event).point);
}

Error *sim_query_event(BackendDevice *device, BackendEvent *event, bool *is_reached) {
  return sim_query_point(snapshot_of(event).point, is_reached);
}

typedef struct {
  SimCommand command;
  SimPoint point;
} Dependence;

// The fault of another device is not this one's.
static Error *run_dependence(SimCommand *command) {
  error_free(sim_wait_for_point(CONTAINER_OF(command, Dependence, command)->point));
  return NULL;
}

Error *sim_order_after(BackendDevice *device, BackendStream *stream, BackendEvent *event) {
  Dependence *dependence = malloc(sizeof *dependence);
  if (!dependence) return error_out_of_host_memory();
  *dependence = (Dependence){{run_dependence}, snapshot_of(event).point};
  return sim_submit(stream, &dependence->command);
}

Error *sim_time_between(BackendDevice *device, BackendEvent *earlier, BackendEvent *later,
                        uint64_t *nanoseconds) {
  uint64_t from = snapshot_of(earlier).time, to = snapshot_of(later).time;
  if (!from || !to) return error_new(ERROR_DEVICE, "an event has not been reached");
  *nanoseconds = to - MIN(from, to);
  return NULL;
}
