// What one call of MPI reads and writes in the calling process, and how the checker hears of it.
#pragma once

#include "observe/check/mpi/datatypes.h"
#include "observe/check/records/ledger.h"

typedef struct {
  const char *function;
  Footprint reads, writes;
  Spot early_upload;   // of what it writes, before it was waited for
  bool may_fall_short; // its status tells how much was written
} Buffers;

void buffers_read(const Buffers *buffers, const void *caller);
// Once they have been. `status` is needed only if they may fall short.
void buffers_write(const Buffers *buffers, const void *status, const void *caller);
void buffers_free(Buffers *buffers);
