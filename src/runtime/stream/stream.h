// Ordered work on a device: a stream, with a page-locked buffer through which small pieces are
// packed into few copies. One thread uses a queue at a time. Host memory that a copy names must
// stay as it is, and holds what was downloaded, only once the queue has been drained.
#pragma once

#include "runtime/program/program.h"

// An idle queue of the open `device`, or a new one. Threads that work at once get one each.
MUST_USE Error *queue_acquire(Device *device, Queue **queue);
// Ends the use of a queue. Returns `earlier`, the result of queueing the work, or else the drain's.
MUST_USE Error *queue_drain_and_release(Queue *queue, Error *earlier);

// The pieces do not overlap. The array itself is needed only during the call.
MUST_USE Error *queue_copy(Queue *queue, Direction direction, const Piece *pieces, size_t count);
// A queue_copy to the host, of what `kernel` has just been launched to write. A few bytes arrive
// sooner this way, unless other kernels fill the device.
MUST_USE Error *queue_download_behind(Queue *queue, const Kernel *kernel, const Piece *pieces,
                                      size_t count);
// Reads and writes host memory in the stream's order, and needs no drain to deliver it: an event
// will do. It is slower for small pieces that are not page-locked.
MUST_USE Error *queue_copy_unstaged(Queue *queue, Direction direction, const Piece *piece);
MUST_USE Error *queue_copy_rows(Queue *queue, Direction direction, const Rows *rows);
// `from` is on the queue's device, or on another of the same back end.
MUST_USE Error *queue_copy_on_device(Queue *queue, uintptr_t to, uintptr_t from, size_t size);
MUST_USE Error *queue_fill(Queue *queue, uintptr_t address, uint8_t byte, size_t size);
// `size` is a multiple of the pattern's. The pattern is needed only during the call.
MUST_USE Error *queue_fill_pattern(Queue *queue, uintptr_t address, Bytes pattern, size_t size);
MUST_USE Error *queue_launch(Queue *queue, const Kernel *kernel, const Launch *launch);

// Waits for all queued work. It costs nothing if there is none.
MUST_USE Error *queue_drain(Queue *queue);
// Whether anything may be unfinished, as far as is known without asking the driver.
bool queue_has_work(const Queue *queue);
// Whether queue_drain would return without waiting. A fault counts as finished.
bool queue_is_finished(Queue *queue);

// For work that the program queues itself. Only a mark tells when that has finished.
BackendStream *queue_stream(const Queue *queue);

// `event` is one of the device's.
MUST_USE Error *queue_record(Queue *queue, BackendEvent *event);
// Later work waits for `event`, which is of the same back end. The host waits only if it must.
MUST_USE Error *queue_order_after(Queue *queue, const Device *owner, BackendEvent *event);
// Marks the work queued so far. Any thread may wait for the mark, while the owner queues more.
MUST_USE Error *queue_mark(Queue *queue);
MUST_USE Error *queue_wait_for_mark(const Queue *queue);
