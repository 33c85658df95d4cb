// The omp_* routines that set and read control variables.
#include "device/controls.h"

uint64_t SHARED ZEROED(thread_controls);
uint64_t SHARED main_controls;

INLINE void __ferry_reset_controls(void) { main_controls = 0; }

// As a region starts. Returns what the thread gets back when it ends.
INLINE uint64_t __ferry_inherit_controls(void) {
  uint64_t *own = (uint64_t *)&thread_controls[gpu_thread_id(0)], before = *own;
  Controls controls = {.word = level_of(current_context()) == 1 ? main_controls : before};
  controls.is_final = false;
  controls.task_depth = 0;
  *own = controls.word;
  return before;
}

INLINE void __ferry_restore_controls(uint64_t before) {
  thread_controls[gpu_thread_id(0)] = before;
}

INLINE void omp_set_num_threads(int count) {
  SET_CONTROL(team_size, count < 1 ? 1 : smaller((uint32_t)count, MOST_THREADS));
}

INLINE int omp_get_max_threads(void) {
  uint32_t asked = current_controls().team_size;
  return (int)(asked ? asked : most_team_size(current_context()));
}

INLINE void omp_set_dynamic(int is_dynamic) { SET_CONTROL(is_dynamic, is_dynamic != 0); }
INLINE int omp_get_dynamic(void) { return current_controls().is_dynamic; }

INLINE int omp_get_supported_active_levels(void) { return 1; }
INLINE int omp_get_max_active_levels(void) { return !current_controls().forbids_teams; }

INLINE void omp_set_max_active_levels(int levels) {
  if (levels >= 0) SET_CONTROL(forbids_teams, levels == 0);
}

INLINE int omp_get_nested(void) { return omp_get_max_active_levels() > 1; }

INLINE void omp_set_nested(int is_nested) {
  if (is_nested) omp_set_max_active_levels(omp_get_supported_active_levels());
}

static const uint32_t MONOTONIC = 1u << 31;

INLINE void omp_set_schedule(uint32_t modified_kind, int chunk) {
  uint32_t kind = modified_kind & ~MONOTONIC;
  if (kind < KIND_STATIC || kind > KIND_AUTO) return;
  SET_CONTROL(schedule, kind);
  SET_CONTROL(is_monotonic, modified_kind != kind);
  SET_CONTROL(chunk, chunk < 1 ? kind != KIND_STATIC : smaller((uint32_t)chunk, MOST_CHUNK));
}

// Neighbouring threads do best on neighbouring iterations, so the initial schedule is static, 1.
INLINE void omp_get_schedule(uint32_t *kind, int *chunk) {
  Controls controls = current_controls();
  *kind = controls.schedule ? controls.schedule : KIND_STATIC;
  *kind |= controls.is_monotonic ? MONOTONIC : 0;
  *chunk = controls.schedule ? controls.chunk : 1;
}

INLINE void omp_set_default_device(int device) { SET_CONTROL(device, device); }
INLINE int omp_get_default_device(void) { return current_controls().device; }

INLINE int omp_in_final(void) { return current_controls().is_final; }
INLINE int omp_in_explicit_task(void) { return current_controls().task_depth != 0; }

INLINE int omp_get_cancellation(void) {
  return (int)__ferry_device_environment.allows_cancellation;
}

INLINE int omp_get_max_task_priority(void) {
  return (int)__ferry_device_environment.max_task_priority;
}

// These two belong to the whole device. The host chooses each launch, and does not see them.
static int max_teams, teams_thread_limit;

INLINE void omp_set_num_teams(int count) { max_teams = count; }
INLINE void omp_set_teams_thread_limit(int count) { teams_thread_limit = count; }

INLINE int omp_get_max_teams(void) {
  return max_teams > 0 ? max_teams : (int)__ferry_device_environment.max_teams;
}

INLINE int omp_get_teams_thread_limit(void) {
  return teams_thread_limit > 0 ? teams_thread_limit
                                : (int)__ferry_device_environment.teams_thread_limit;
}
