// Ordered work on a device: a driver's stream, and the events about what is on it. One thread uses
// a stream at a time. Copies are in runtime/stream/staging.h.
//
// A note is the event that tells of some work, or NULL if nobody is to hear of it. The same is
// queued either way.
#pragma once

#include "event/event.h"
#include "runtime/program/kernel.h"

// An idle stream of the open `device`, or a new one. Threads that work at once get one each.
MUST_USE Error *stream_acquire(Device *device, Stream **stream);
// The driver's default stream where it has one, so that work on it is in order with that of other
// libraries. Once for each device, and never released.
MUST_USE Error *stream_acquire_default(Device *device, Stream **stream);
// Ends the use of a stream. Returns `earlier`, the result of queueing the work, or else the
// drain's.
MUST_USE Error *stream_drain_and_release(Stream *stream, Error *earlier);

// Fills in what the note says of the kernel and its shape.
MUST_USE Error *stream_launch(Stream *stream, const Kernel *kernel, const Launch *launch,
                              Event *note);

// While this is allowed, a launch may be held back until other work follows or the stream is
// drained: see runtime/batch/batch.h. It has no note, and its arguments are 64-bit words.
void stream_allow_holding(Stream *stream, bool allows);
// Whoever is not about to drain the stream then calls one of these. The first starts what is held
// now, and the second soon. Only the first will do before a query.
MUST_USE Error *stream_flush(Stream *stream);
MUST_USE Error *stream_leave(Stream *stream);

// Around other work that has notes. The second returns `error`, the result of queueing the work.
MUST_USE Error *stream_begin_step(Stream *stream, const Event *notes, size_t count);
MUST_USE Error *stream_end_step(Stream *stream, Error *error);
// Whether the host will drain the stream as soon as it has queued the work. That makes timing
// cheaper.
void stream_expect_drain(Stream *stream, bool expects);

// Waits for all queued work. It costs nothing if there is none.
MUST_USE Error *stream_drain(Stream *stream);
// A wait for the work queued so far. During the second step other threads may use the stream. If it
// succeeded and none did, the third spares the drain what it can.
MUST_USE Error *stream_begin_free_wait(Stream *stream);
MUST_USE Error *stream_wait_freely(const Stream *stream);
void stream_end_free_wait(Stream *stream);
// Any thread may call it at any time, where the device waits freely.
MUST_USE Error *stream_wait_from_outside(Stream *stream);
// Tells the observers what has finished. The stream has been drained.
MUST_USE Error *stream_report(Stream *stream);
size_t stream_unreported_count(const Stream *stream);
// Whether anything may be unfinished, as far as is known without asking the driver.
bool stream_has_work(const Stream *stream);
// Whether that work may call the host.
bool stream_may_call_host(const Stream *stream);
// Whether it may do that, or needs any of the program's memory on the host, or has taken much of
// the staging buffer.
bool stream_needs_drain(const Stream *stream);
// Whether stream_drain would return without waiting. A fault counts as finished.
bool stream_is_finished(Stream *stream);

// For work that the program queues itself. Only an event tells when that has finished.
BackendStream *stream_handle(const Stream *stream);

// `event` is one of the device's.
MUST_USE Error *stream_record(Stream *stream, BackendEvent *event);
// Later work waits for `event`, which is of the same back end. That has `order_after`.
MUST_USE Error *stream_order_after(Stream *stream, BackendEvent *event);
