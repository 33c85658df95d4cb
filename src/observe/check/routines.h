// Follows omp_target_alloc, omp_target_memcpy and their kin. These take the records' lock.
#pragma once

#include "event/event.h"

void routines_begin(const EventRoutine *routine);
void routines_end(const EventRoutine *routine);
