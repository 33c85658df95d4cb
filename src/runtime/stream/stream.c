#include "runtime/stream/stream.h"

#include "runtime/host_call/server.h"
#include "runtime/program/fault.h"
#include "runtime/stream/internal.h"

#include <string.h>

static Stream *take_idle(Device *device) {
  HOLD(&device->lock);
  Stream *stream = device->idle_streams;
  if (stream) device->idle_streams = stream->next_idle;
  return stream;
}

static Error *create(Device *device, bool is_default, Stream **made) {
  Stream *stream = calloc(1, sizeof *stream);
  if (!stream) return error_out_of_host_memory();
  stream->device = device;
  if (is_default) stream->handle = device->backend->native->default_stream;
  Error *error =
      is_default ? NULL : device->backend->create_stream(device->handle, &stream->handle);
  if (error) {
    free(stream);
    return error;
  }
  stream->timeline.stopwatch = (Stopwatch){device, stream->handle};
  *made = stream;
  return NULL;
}

Error *stream_acquire(Device *device, Stream **stream) {
  return (*stream = take_idle(device)) ? NULL : create(device, false, stream);
}

Error *stream_acquire_default(Device *device, Stream **stream) {
  return create(device, device->backend->native, stream);
}

Error *stream_drain_and_release(Stream *stream, Error *earlier) {
  Error *error = error_first(earlier, stream_drain(stream));
  error = error_first(error, stream_report(stream));
  HOLD(&stream->device->lock);
  stream->next_idle = stream->device->idle_streams;
  stream->device->idle_streams = stream;
  return error;
}

void stream_allow_holding(Stream *stream, bool allows) {
  stream->may_hold = allows && stream->device->backend->create_graph;
}

Error *stream_flush(Stream *stream) {
  if (!stream->has_held) return NULL;
  stream->has_held = false;
  return batch_flush(stream->batch);
}

Error *stream_leave(Stream *stream) { return stream->has_held ? batch_leave(stream->batch) : NULL; }

Error *stream_launch_or_hold(Stream *stream, BackendKernel *kernel, const Launch *launch) {
  if (!stream->may_hold || !batch_takes(launch)) return ON_STREAM(stream, launch, kernel, launch);
  if (!stream->batch) {
    Batch *batch;
    TRY(batch_create(stream->device, stream->handle, &batch));
    stream->batch = batch;
  }
  stream->is_busy = stream->has_held = true;
  return batch_add(stream->batch, kernel, launch);
}

Error *stream_drain(Stream *stream) {
  const Device *device = stream->device;
  Error *error = stream_flush(stream);
  if (stream->is_busy)
    error = error_first(error, device->backend->wait(device->handle, stream->handle));
  if (UNLIKELY(stream->has_mail)) error = error_first(host_call_server_end(stream->device), error);
  stream->has_mail = false;
  // After a fault the buffer holds nothing that the host should see.
  if (!error)
    FOR_EACH (arrival, &stream->arrivals) rows_copy_on_host(arrival, TO_HOST);
  VECTOR_CLEAR(&stream->arrivals);
  stream->staging_used = 0;
  stream->is_busy = stream->borrows = false;
  if (!error) return NULL;
  timeline_discard(&stream->timeline);
  return fault_explain(device, error);
}

Error *stream_begin_free_wait(Stream *stream) {
  const Device *device = stream->device;
  if (device->info.waits_freely) return NULL;
  if (!stream->awaited) TRY(device->backend->create_event(device->handle, &stream->awaited));
  return stream_record(stream, stream->awaited);
}

Error *stream_wait_freely(const Stream *stream) {
  const Device *device = stream->device;
  return device->info.waits_freely
             ? device->backend->wait(device->handle, stream->handle)
             : device->backend->wait_for_event(device->handle, stream->awaited);
}

void stream_end_free_wait(Stream *stream) { stream->is_busy &= !stream->device->info.waits_freely; }

Error *stream_wait_from_outside(Stream *stream) {
  const Device *device = stream->device;
  Error *error = stream->batch ? batch_flush(stream->batch) : NULL;
  return error_first(device->backend->wait(device->handle, stream->handle), error);
}

Error *stream_report(Stream *stream) {
  return UNLIKELY(stream->timeline.laps.count) ? timeline_report(&stream->timeline) : NULL;
}

size_t stream_unreported_count(const Stream *stream) { return stream->timeline.laps.count; }
void stream_expect_drain(Stream *stream, bool expects) { stream->timeline.is_awaited = expects; }

Error *stream_begin_step(Stream *stream, const Event *notes, size_t count) {
  return timeline_begin_step(&stream->timeline, notes, count);
}

// The stamp at its end is work too.
Error *stream_end_step(Stream *stream, Error *error) {
  if (!stream->timeline.laps.count) return error;
  stream->is_busy |= stream->timeline.is_timed && !stream->device->info.is_synchronous;
  return error_first(error, timeline_end_step(&stream->timeline));
}

bool stream_may_call_host(const Stream *stream) { return stream->has_mail; }
bool stream_needs_drain(const Stream *stream) {
  return stream->has_mail || stream->borrows || stream->arrivals.count ||
         stream->staging_used > stream->staging_size / 2;
}

bool stream_has_work(const Stream *stream) { return stream->is_busy; }

bool stream_is_finished(Stream *stream) {
  if (!stream->is_busy) return true;
  bool is_idle = true;
  Error *error = stream->device->backend->query(stream->device->handle, stream->handle, &is_idle);
  if (!error && is_idle) stream->is_busy = false;
  error_free(error); // the drain meets it again
  return is_idle;
}

static void describe_launch(const Kernel *kernel, const Launch *launch, Event *note) {
  note->kind = EVENT_LAUNCH;
  note->launch.symbol = kernel->name;
  note->launch.variant = kernel->variant;
  memcpy(note->launch.teams, launch->teams, sizeof launch->teams);
  memcpy(note->launch.threads, launch->threads, sizeof launch->threads);
  note->launch.registers = kernel->info.registers;
  note->launch.compute_units = kernel->device->info.compute_units;
  note->launch.shared_size = kernel->info.shared_size + launch->shared_size;
  note->launch.local_size = kernel->info.local_size;
}

Error *stream_launch(Stream *stream, const Kernel *kernel, const Launch *launch, Event *note) {
  if (UNLIKELY(kernel->has_mailbox && !stream->has_mail)) {
    TRY(host_call_server_begin(stream->device));
    stream->has_mail = true;
  }
  if (UNLIKELY(note)) {
    describe_launch(kernel, launch, note);
    note->launch.frame = __builtin_frame_address(0);
    TRY(stream_begin_step(stream, note, 1));
  }
  Error *error = stream_launch_or_hold(stream, kernel->handle, launch);
  return UNLIKELY(note) ? stream_end_step(stream, error) : error;
}

BackendStream *stream_handle(const Stream *stream) { return stream->handle; }

Error *stream_record(Stream *stream, BackendEvent *event) {
  return ON_STREAM(stream, record, event);
}

Error *stream_order_after(Stream *stream, BackendEvent *event) {
  return ON_STREAM(stream, order_after, event);
}
