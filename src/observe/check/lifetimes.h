// When host memory and device allocations begin and end, and the mistakes in that. Thread-safe;
// these take the records' lock.
#pragma once

#include "observe/check/records/ledger.h"

// As in CheckLink.
void lifetimes_allocated(void *block, size_t size, const void *caller);
bool lifetimes_may_free(void *block, const void *caller);
void lifetimes_unmapping(void *pages, size_t size, const void *caller);

// Before omp_target_free.
void lifetimes_free_on_device(const EventRoutine *routine);
// A clause at `spot` has found a mapping of this address, which may be a dead local variable's.
void lifetimes_check_frame(int device, uintptr_t host, Spot spot);
// An instrumented executable, library or image is going.
void lifetimes_end_object(Extent object);
// At exit.
void lifetimes_report_leaks(void);
