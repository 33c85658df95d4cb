// Copies and fills on a stream, whose page-locked buffer packs small pieces into few copies. Host
// memory that a copy names must stay as it is, and holds what was downloaded, only once the stream
// has been drained.
#pragma once

#include "runtime/stream/stream.h"

// An upload reads a piece of up to this size at once. Beyond it the driver's own pipelining does as
// well.
enum { LARGEST_STAGED_PIECE = 256 * KIB };

// The arrays are needed only during the call.
typedef struct {
  const Piece *pieces; // they do not overlap
  size_t count;
  const Event *notes; // each covers some pieces; all are then in the order of device addresses
  size_t note_count;
  // A kernel that is launched just before or after the copies, or NULL. A few bytes then arrive
  // sooner, unless other kernels fill the device.
  const Kernel *beside;
} Copies;

MUST_USE Error *stream_copy(Stream *stream, Direction direction, Copies copies);
// Whether an upload of these, with no kernel beside it, would be one fill.
bool stream_would_fill(const Stream *stream, const Piece *pieces, size_t count);
MUST_USE Error *stream_copy_rows(Stream *stream, Direction direction, const Rows *rows);
// Reads and writes host memory in the stream's order, and needs no drain to deliver it: an event
// will do. It is slower for small pieces that are not page-locked.
MUST_USE Error *stream_copy_unstaged(Stream *stream, Direction direction, const Rows *rows);
// `from` is on the stream's device, or on another of the same back end.
MUST_USE Error *stream_copy_on_device(Stream *stream, uintptr_t to, uintptr_t from, size_t size);
// `size` is a multiple of the pattern's. The pattern is needed only during the call.
MUST_USE Error *stream_fill(Stream *stream, uintptr_t address, Bytes pattern, size_t size);
