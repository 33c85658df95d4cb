#include "observe/profile/profiler.h"

#include "base/clock.h"
#include "base/log.h"
#include "base/options.h"
#include "event/describe.h"
#include "event/resend.h"
#include "observe/profile/output.h"
#include "observe/profile/rows.h"

// Smaller copies travel with others, and cost too little to be worth advice.
enum { LEAST_WATCHED_COPY = 1 * KIB };

static void receive(const Event *event);
static Subscriber subscriber = {receive};
static Resends resends; // left all zero until it is wanted, so that it takes no room in the file

static Lock lock = LOCK(PROFILE); // guards the next four
static RowIndex rows;             // opened at the first event
static uint64_t origin;           // by clock_now
static uint32_t thread_count;
static bool has_failed;

static _Thread_local struct {
  uint32_t number;            // from 1
  double allocation_per_byte; // the nanoseconds that this construct's new mappings took
  Row on_host;                // a region that the thread may still be running itself
  uint64_t on_host_since;
} thread;

static void give_up(Error *error) {
  log_error("warning", error, "There will be no profile.");
  error_free(error);
  has_failed = true;
  event_subscribe(&subscriber, 0);
}

static bool is_open(void) {
  if (rows.store.header || has_failed) return !has_failed;
  Error *error = profile_output_open(&rows.store, clock_now() - origin);
  if (error) give_up(error);
  return !error;
}

static Row row_for(RowKind kind, const Event *event, const char *subject) {
  const void *caller = event->scope ? event->scope->caller : NULL;
  if (event->kind == EVENT_ROUTINE_ENDED) caller = event->routine->call.caller;
  if (kind == ROW_KERNEL && !event->scope) caller = event->launch.caller;
  if (event->kind == EVENT_RAN_ON_HOST) caller = event_take_caller();
  return profile_row(&rows, (RowKey){kind, event->device, event->site, caller, subject});
}

static void add_up(Row row, uint64_t time, uint64_t bytes) {
  if (!row.totals) return;
  row.totals->count++;
  row.totals->time += time;
  row.totals->longest = MAX(row.totals->longest, time);
  row.totals->bytes += bytes;
}

static void add_span(Row row, uint64_t began, uint64_t ended, uint64_t bytes) {
  if (!row.totals) return;
  if (!thread.number) thread.number = ++thread_count;
  add_up(row, ended - began, bytes);
  const ProfileSpan span = {MAX(began, origin) - origin, ended - began, bytes, row.number,
                            thread.number};
  profile_store_add_span(&rows.store, row.totals->kind, &span);
}

static void add_event(RowKind kind, const Event *event, const char *subject, uint64_t bytes) {
  add_span(row_for(kind, event, subject), event->began, event->ended, bytes);
}

// The compiler's code runs the region, and tells nobody when it has finished.
static void end_time_on_host(const Event *next) {
  if (!thread.on_host.totals) return;
  uint64_t ended = next->began ? next->began : clock_now();
  add_span(thread.on_host, thread.on_host_since, MAX(ended, thread.on_host_since), 0);
  thread.on_host.totals = NULL;
}

static void note_launch(const Event *event) {
  ProfileTotals *totals = row_for(ROW_KERNEL, event, event->launch.symbol).totals;
  if (!totals) return;
  uint64_t teams = volume_of(event->launch.teams);
  totals->least_teams = totals->launches++ ? MIN(totals->least_teams, teams) : teams;
  totals->most_teams = MAX(totals->most_teams, teams);
  totals->most_threads = MAX(totals->most_threads, volume_of(event->launch.threads));
  totals->shared_size = MAX(totals->shared_size, event->launch.shared_size);
  totals->local_size = event->launch.local_size;
  totals->registers = event->launch.registers;
  totals->compute_units = event->launch.compute_units;
}

static void note_kernel(const Event *event) {
  Row row = row_for(ROW_KERNEL, event, event->launch.symbol);
  add_span(row, event->began, event->ended, 0);
  uint64_t teams = volume_of(event->launch.teams), time = event->ended - event->began;
  if (row.totals && teams && teams < row.totals->compute_units)
    row.totals->idle_time += time - time * teams / row.totals->compute_units;
}

static void note_resend(const Event *event, const char *subject, Resend resend, size_t size) {
  ProfileTotals *totals = resend.times ? row_for(ROW_UPLOAD, event, subject).totals : NULL;
  if (!totals) return;
  bool came_back = resend.kind == RESEND_ROUND_TRIP;
  *(came_back ? &totals->round_trips : &totals->unchanged) += resend.times;
  *(came_back ? &totals->round_trip_bytes : &totals->unchanged_bytes) += resend.times * size;
}

static RowKind kind_of_copy(const EventRoutine *routine) {
  if (routine->from_device == EVENT_HOST && routine->to_device != EVENT_HOST) return ROW_UPLOAD;
  if (routine->from_device != EVENT_HOST && routine->to_device == EVENT_HOST) return ROW_DOWNLOAD;
  return ROW_DEVICE_COPY;
}

static void note_routine(const Event *event, Resend resend) {
  const EventRoutine *routine = event->routine;
  if (event->device == EVENT_HOST) return;
  switch (routine->kind) {
  case ROUTINE_ALLOCATE: add_event(ROW_ALLOCATION, event, routine->call.name, routine->size); break;
  case ROUTINE_FREE: add_event(ROW_FREE, event, routine->call.name, 0); break;
  case ROUTINE_COPY:
    add_event(kind_of_copy(routine), event, routine->call.name, routine->size);
    break;
  case ROUTINE_FILL: add_event(ROW_DEVICE_COPY, event, routine->call.name, routine->size); break;
  default: break;
  }
  note_resend(event, routine->call.name, resend, routine->size);
}

static void record(const Event *event, Resend resend) {
  uint64_t time = event->ended - event->began;
  switch (event->kind) {
  case EVENT_DEVICE_OPENED: add_event(ROW_SETUP, event, event->opened.name, 0); break;
  case EVENT_IMAGE_LOADED:
    add_event(ROW_SETUP, event, "loading an image", event->image.size);
    break;
  case EVENT_IMAGE_RETIRED: profile_rows_forget_keys(&rows); break;
  case EVENT_ALLOCATED:
    thread.allocation_per_byte = (double)time / (double)MAX(event->data.size, 1);
    break;
  case EVENT_MAPPED:
    add_up(row_for(ROW_ALLOCATION, event, event->data.variable),
           (uint64_t)(thread.allocation_per_byte * (double)event->data.size), event->data.size);
    break;
  case EVENT_COPY: note_resend(event, event->data.variable, resend, event->data.size); break;
  case EVENT_COPY_FINISHED:
    add_event(event->data.to_device ? ROW_UPLOAD : ROW_DOWNLOAD, event, event->data.variable,
              event->data.size);
    break;
  case EVENT_LAUNCH: note_launch(event); break;
  case EVENT_KERNEL_FINISHED: note_kernel(event); break;
  case EVENT_FREED: add_up(row_for(ROW_FREE, event, NULL), time, 0); break;
  case EVENT_CONSTRUCT_ENDED:
    add_event(ROW_CONSTRUCT, event, describe_construct(event->scope->kind), 0);
    break;
  case EVENT_ROUTINE_ENDED: note_routine(event, resend); break;
  case EVENT_REFUSED: add_up(row_for(ROW_REFUSAL, event, event->reason), 0, 0); break;
  case EVENT_RAN_ON_HOST:
    thread.on_host = row_for(ROW_ON_HOST, event, NULL);
    thread.on_host_since = clock_now();
    break;
  default: break;
  }
}

static Resend compare_bytes(RowKind kind, uintptr_t destination, uintptr_t host, size_t size) {
  const ResendRange range = {destination, (const void *)host, size};
  if (size < LEAST_WATCHED_COPY) return (Resend){0};
  if (kind == ROW_UPLOAD) return resends_note_upload(&resends, range);
  if (kind == ROW_DOWNLOAD) resends_note_download(&resends, range);
  return (Resend){0};
}

// This reads the program's data, so it runs outside the lock.
static Resend look_at_bytes(const Event *event) {
  if (event->kind == EVENT_ROUTINE_ENDED) {
    const EventRoutine *routine = event->routine;
    if (routine->kind != ROUTINE_COPY || routine->is_strided || routine->is_queued)
      return (Resend){0};
    RowKind kind = kind_of_copy(routine);
    return kind == ROW_UPLOAD ? compare_bytes(kind, routine->to, routine->from, routine->size)
                              : compare_bytes(kind, routine->from, routine->to, routine->size);
  }
  bool is_upload = event->kind == EVENT_COPY && event->data.to_device;
  bool is_download = event->kind == EVENT_COPY_FINISHED && !event->data.to_device;
  if (!(is_upload || is_download) || event->data.is_strided) return (Resend){0};
  return compare_bytes(is_upload ? ROW_UPLOAD : ROW_DOWNLOAD, (uintptr_t)event->device,
                       event->data.host, event->data.size);
}

static void receive(const Event *event) {
  Resend resend = look_at_bytes(event);
  HOLD(&lock);
  if (!is_open()) return;
  end_time_on_host(event);
  record(event, resend);
}

// The child gets a profile of its own, if it offloads.
static void restart_in_child(void) {
  profile_rows_close(&rows);
  thread.on_host.totals = NULL;
  origin = clock_now();
}

void profiler_start(void) {
  if (!options.profile_folder && !options.profile_trace) return;
  Error *error = profile_output_prepare();
  if (error) {
    give_up(error);
    return;
  }
  origin = clock_now();
  resends.lock = (Lock)LOCK(RESENDS);
  pthread_atfork(NULL, NULL, restart_in_child);
  const uint32_t unwanted = EVENT_BIT(EVENT_CONSTRUCT_BEGAN) | EVENT_BIT(EVENT_VALUE_PASSED) |
                            EVENT_BIT(EVENT_CLAUSES_READ) | EVENT_BIT(EVENT_CLAUSES_MAPPED) |
                            EVENT_BIT(EVENT_COPY_QUEUED) | EVENT_BIT(EVENT_LAUNCH_QUEUED) |
                            EVENT_BIT(EVENT_UNMAPPED) | EVENT_BIT(EVENT_ROUTINE_BEGAN);
  event_subscribe(&subscriber, EVENT_ALL & ~unwanted);
}

// Events may still come, and a stored profile still takes them.
void profiler_finish(void) {
  HOLD(&lock);
  if (!rows.store.header) return;
  end_time_on_host(&(Event){0});
  rows.store.header->latest = MAX(rows.store.header->latest, clock_now() - origin);
  Error *error = profile_output_write_trace(&rows.store);
  if (error) give_up(error);
}
