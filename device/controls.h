// The control variables of the task that a thread is running: OpenMP's ICVs, and what the task is.
//
// They fit in one word, of which zero is the initial value. The word of level 0 is the team's. Only
// a kernel that reaches these variables keeps them up to date.
#pragma once

#include "device/context.h"

enum { MOST_CHUNK = (1 << 22) - 1, DEEPEST_TASK = 31 };
enum { KIND_UNSET, KIND_STATIC, KIND_DYNAMIC, KIND_GUIDED, KIND_AUTO }; // omp_sched_t

typedef union {
  struct {
    uint64_t team_size : 11; // 0: as many as there are
    uint64_t is_dynamic : 1;
    uint64_t forbids_teams : 1; // no level may be active
    uint64_t schedule : 3, is_monotonic : 1, chunk : 22;
    int64_t device : 9;
    uint64_t allocator : 9;
    uint64_t is_final : 1;
    uint64_t task_depth : 5; // 0 in an implicit task
  };
  uint64_t word;
} Controls;

extern uint64_t DECLARED_SHARED ZEROED(thread_controls);
extern uint64_t DECLARED_SHARED main_controls __asm__(MAIN_CONTROLS_SYMBOL);

static inline INLINE Controls controls_of(Context context) {
  return (Controls){.word =
                        level_of(context) == 0 ? main_controls : thread_controls[gpu_thread_id(0)]};
}

static inline INLINE void controls_put(Context context, Controls controls) {
  if (level_of(context) == 0)
    main_controls = controls.word;
  else
    thread_controls[gpu_thread_id(0)] = controls.word;
}

static inline INLINE Controls current_controls(void) { return controls_of(current_context()); }

#define SET_CONTROL(field, value)                                                                  \
  do {                                                                                             \
    Controls changed = current_controls();                                                         \
    changed.field = (value);                                                                       \
    controls_put(current_context(), changed);                                                      \
  } while (0)
