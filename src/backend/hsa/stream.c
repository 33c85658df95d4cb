#include "backend/hsa/stream.h"

#include "backend/hsa/fault.h"
#include "backend/hsa/packets.h"

Error *stream_create(BackendDevice *device, BackendStream **created) {
  Stream *stream = calloc(1, sizeof *stream);
  if (!stream) return error_out_of_host_memory();
  stream->gpu = (Gpu *)device;
  *created = (BackendStream *)stream;
  return NULL;
}

Mark *stream_last_mark(const Stream *stream) {
  return stream->held_count ? stream->held[stream->held_count - 1] : NULL;
}

static void become_idle(Stream *stream) {
  if (stream->held_count) stream->gpu->busy_streams--;
  while (stream->held_count) mark_release(stream->held[--stream->held_count]);
  stream->arguments_used = 0;
}

// In order, since all that follows a failed copy would keep the host waiting for ever.
Error *stream_finish(Stream *stream) {
  TRY(fault_check(stream->gpu));
  for (size_t i = 0; i < stream->held_count; i++) TRY(mark_wait(stream->held[i]));
  become_idle(stream);
  return NULL;
}

Error *stream_wait(BackendDevice *device, BackendStream *stream) {
  return stream_finish((Stream *)stream);
}

Error *stream_query(BackendDevice *device, BackendStream *handle, bool *is_idle) {
  Stream *stream = (Stream *)handle;
  *is_idle = true;
  TRY(fault_check(stream->gpu));
  for (size_t i = 0; *is_idle && i < stream->held_count; i++)
    TRY(mark_query(stream->held[i], is_idle));
  if (*is_idle) become_idle(stream);
  return NULL;
}

// The stream counts as busy from here on, since a fault may be reported before the step ends.
Error *stream_begin_step(Stream *stream, Step *step) {
  TRY(fault_check(stream->gpu));
  if (stream->held_count + 2 > MOST_HELD_MARKS) TRY(stream_finish(stream));
  const Mark *last = stream_last_mark(stream);
  *step = (Step){0};
  if (last && !mark_is_reached(last)) step->after = last->signal;
  TRY(mark_create(stream->gpu, &step->mark));
  if (!last) stream->gpu->busy_streams++;
  return NULL;
}

Error *stream_end_step(Stream *stream, const Step *step, Error *queued) {
  if (!queued) {
    stream->held[stream->held_count++] = step->mark;
    return NULL;
  }
  if (!stream->held_count) stream->gpu->busy_streams--;
  mark_release(step->mark);
  return queued;
}

Error *stream_add_barrier(Stream *stream, Mark *other) {
  Step step;
  TRY(packets_choose(stream->gpu, &stream->packets));
  TRY(stream_begin_step(stream, &step));
  Packet packet = packet_that_waits_for(step.after);
  packet.barrier.completion_signal = step.mark->signal;
  if (other) packet.barrier.dep_signal[1] = other->signal;
  Error *error = packets_send(stream->gpu, stream->packets, &packet, 1);
  if (!error && other) stream->held[stream->held_count++] = mark_retain(other);
  return stream_end_step(stream, &step, error);
}
