// nowait. The compiler wraps the construct in a libomp task, whose dependences are met before it
// calls Ferry. The task stays incomplete, without holding a thread, until the device has finished.
#pragma once

#include "openmp/construct.h"

// Call it when the library is loaded. `poll_symbol` is the exported function that libomp polls.
void nowait_start(const char *poll_symbol);

// Finishes the submitted construct now, or leaves it to nowait_poll.
MUST_USE Error *nowait_finish(Construct *construct);
// Finishes the construct in *handle and clears that, if its work is done. Any thread may call it.
MUST_USE Error *nowait_poll(void **handle);
