// What the simulator says when a kernel fails. The caller adds the kernel's name.
#pragma once

#include "backend/sim/state.h"

MUST_USE Error *report_stop(SimStop why, const SimJob *job);
MUST_USE Error *report_fault(const FiberStack *stack, const SimJob *job);
// It is neither the device's nor one that the host shares. `verb` says what the kernel did there.
MUST_USE Error *report_foreign_address(uintptr_t address, const char *verb, const SimJob *job);
MUST_USE Error *report_write_to_constant(void);
MUST_USE Error *report_bad_barrier(uint32_t number, uint32_t count);
// Two lanes of a warp are at different barriers, of which one needs them together.
MUST_USE Error *report_divergent_barrier(const Thread *thread, const Thread *other);
// Takes `error` over, and says which thread met it.
MUST_USE Error *report_about_thread(Error *error, const Thread *thread);

// None of the team's threads can run.
MUST_USE Error *report_deadlock(const Team *team);
// No thread of the kernel has done anything but spin for a long time.
MUST_USE Error *report_endless_wait(const Team *team, uint64_t teams_not_started);
