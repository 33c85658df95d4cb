// Ordered work on a device: a stream, with a page-locked buffer through which small pieces are
// packed into few copies. One thread uses a stream at a time. Host memory that a copy names must
// stay as it is, and holds what was downloaded, only once the stream has been drained.
#pragma once

#include "runtime/program/program.h"

// An idle stream of the open `device`, or a new one. Threads that work at once get one each.
MUST_USE Error *stream_acquire(Device *device, Stream **stream);
// Ends the use of a stream. Returns `earlier`, the result of queueing the work, or else the
// drain's.
MUST_USE Error *stream_drain_and_release(Stream *stream, Error *earlier);

// The pieces do not overlap. The array itself is needed only during the call.
MUST_USE Error *stream_copy(Stream *stream, Direction direction, const Piece *pieces, size_t count);
// A stream_copy to the host, of what `kernel` has just been launched to write. A few bytes arrive
// sooner this way, unless other kernels fill the device.
MUST_USE Error *stream_download_behind(Stream *stream, const Kernel *kernel, const Piece *pieces,
                                       size_t count);
// Reads and writes host memory in the stream's order, and needs no drain to deliver it: an event
// will do. It is slower for small pieces that are not page-locked.
MUST_USE Error *stream_copy_unstaged(Stream *stream, Direction direction, const Piece *piece);
MUST_USE Error *stream_copy_rows(Stream *stream, Direction direction, const Rows *rows);
// `from` is on the stream's device, or on another of the same back end.
MUST_USE Error *stream_copy_on_device(Stream *stream, uintptr_t to, uintptr_t from, size_t size);
MUST_USE Error *stream_fill(Stream *stream, uintptr_t address, uint8_t byte, size_t size);
// `size` is a multiple of the pattern's. The pattern is needed only during the call.
MUST_USE Error *stream_fill_pattern(Stream *stream, uintptr_t address, Bytes pattern, size_t size);
MUST_USE Error *stream_launch(Stream *stream, const Kernel *kernel, const Launch *launch);

// Waits for all queued work. It costs nothing if there is none.
MUST_USE Error *stream_drain(Stream *stream);
// Whether anything may be unfinished, as far as is known without asking the driver.
bool stream_has_work(const Stream *stream);
// Whether stream_drain would return without waiting. A fault counts as finished.
bool stream_is_finished(Stream *stream);

// For work that the program queues itself. Only a mark tells when that has finished.
BackendStream *stream_handle(const Stream *stream);

// `event` is one of the device's.
MUST_USE Error *stream_record(Stream *stream, BackendEvent *event);
// Later work waits for `event`, which is of the same back end. The host waits only if it must.
MUST_USE Error *stream_order_after(Stream *stream, const Device *owner, BackendEvent *event);
// Marks the work queued so far. Any thread may wait for the mark, while the owner queues more.
MUST_USE Error *stream_mark(Stream *stream);
MUST_USE Error *stream_wait_for_mark(const Stream *stream);
