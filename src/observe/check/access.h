// Judges the loads, stores and copies that a probe could not pass by itself. Thread-safe; these
// take the records' lock when they need it.
#pragma once

#include "observe/check/findings/explain.h"

// As in CheckLink.
void access_touch(const Access *access);
void access_copy(const Access *read, uintptr_t to);
void access_touch_in_library(const void *address, size_t size, bool is_write, const void *caller);

// A copy by the runtime, other than within a mapping. `agent` names it in findings. A fill has no
// `read`.
void access_copy_for(const char *agent, Spot spot, const Access *read, const Access *write);
// An access that a library or a construct makes for the program.
void access_touch_for(const char *agent, Spot spot, const Access *access);
// Reports it if a nowait region with one of the `uses` is in the access's way.
void access_check_race(const char *agent, Spot spot, const Access *access, unsigned uses);

// A bad access that is repeated is only counted, until this is called.
void access_forget_verdicts(void);
// Whether a kernel that touched this host memory would get a finding.
bool access_is_closed_to_kernels(uintptr_t host, size_t size);
// Host memory has been page-locked, or with a size of 0 is so no longer. Needs the records' lock.
void access_open_to_kernels(uintptr_t host, size_t size);
