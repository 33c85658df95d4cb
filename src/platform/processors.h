// The processors that the launcher gave this process. A thread's own affinity mask does not tell,
// since under OMP_PROC_BIND libomp narrows it to one core, and new threads inherit that.
#pragma once

#include <pthread.h>

// Call it when the library is loaded. Until then the calling thread's mask stands in.
void processors_note(void);

// At least 1.
unsigned processors_count(void);
// Lets the thread run on all of them, if the system allows.
void processors_give_to(pthread_t thread);
