// A signal that falls from 1 to 0 when one piece of work ends. Streams, later work and events hold
// references to it, and it is reused when the last has gone. Thread-safe.
#pragma once

#include "backend/hsa/gpu.h"

struct Mark {
  hsa_signal_t signal;
  Gpu *gpu;
  atomic_uint references;
  Mark *next_idle;
};

// The caller gets the first reference.
MUST_USE Error *mark_create(Gpu *gpu, Mark **mark);
// These two pass over NULL.
Mark *mark_retain(Mark *mark);
void mark_release(Mark *mark);

// Whether the work has ended well. Its writes can then be read.
bool mark_is_reached(const Mark *mark);
// These two report the GPU's fault.
MUST_USE Error *mark_query(const Mark *mark, bool *is_reached);
MUST_USE Error *mark_wait(const Mark *mark);
