// Tells the order what a kernel's threads do. Those that take no agent are about the present one,
// and do nothing if the caller is another thread.
#pragma once

#include "observe/check/races/present.h"

// For the scheduler, under the kernels' lock.

// Makes it the present agent, at a new time. The second leaves no agent present.
void agents_enter(Agent *agent);
void agents_leave(void);
// The present agent's stretch between two barriers begins, beside what has run since the first.
void agents_begin_phase(Level level, Time since);
void agents_end_phase(void);
// The present agent is about to start others, and they have all ended or met at a barrier.
void agents_fork(void);
void agents_join(void);

// For the constructs.

// `code` identifies the loop. If it `is_loose`, any thread or team might run any iteration.
void agents_begin_loop(const void *code, Level level, bool is_loose);
void agents_begin_iteration(uint64_t number);
void agents_end_loop(void);
// The program has learned which thread or which team it runs on.
void agents_reveal(Level level);
void agents_set_reducing(uint32_t is_reducing);

void agents_flush(void);
// Within the team. The first returns what the second takes.
Time agents_release(void);
void agents_acquire(Time release);
// `flags` are those of wire/race_marks.h.
void agents_note_atomic(uintptr_t address, size_t size, uint32_t flags, const void *caller);
