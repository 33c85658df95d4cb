// One thread that visits whatever has asked for it, about ten times a millisecond, and sleeps while
// nothing has. Thread-safe.
#pragma once

#include <stdatomic.h>
#include <stdbool.h>

// It starts as zero but for `visit`, and is never freed.
typedef struct Beat {
  bool (*visit)(struct Beat *beat); // returns whether it needs another
  atomic_bool is_due;
  bool is_listed;
  struct Beat *next;
} Beat;

// Has the beat visited soon. Returns false if there is no thread to do it. One thread at a time
// calls it for a beat.
bool patrol_call(Beat *beat);
