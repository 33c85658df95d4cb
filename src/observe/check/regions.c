#include "observe/check/regions.h"

#include "base/clock.h"
#include "base/vector.h"
#include "observe/check/records/objects.h"
#include "observe/check/records/state.h"
#include "openmp/libomp/libomp.h"

#include <sys/queue.h>

// A region may itself be waiting for its submitter, which therefore goes on after this long.
static const uint64_t LONGEST_PAUSE = 2000000000;

typedef struct Region {
  HostTask *task;
  int32_t (*entry)(int32_t thread, HostTask *task);
  const void *parent;
  int level;
  bool has_dependences;
  bool is_paused_for, has_started, has_finished;
  uint64_t number; // among the tasks
  VECTOR(RegionClaim) claims;
  LIST_ENTRY(Region) among_all;
} Region;

static LIST_HEAD(, Region) regions; // newest first
static atomic_bool has_had_tasks;
static bool pauses_are_futile;
static _Thread_local Region *running;
static _Thread_local bool has_dependent_host_task; // which a region might have to wait for

// libomp numbers no tasks, but the handle lies in the task's own record.
static const void *current_task(void) {
  if (!__kmpc_omp_get_target_async_handle_ptr) return (const void *)&running;
  return (const void *)__kmpc_omp_get_target_async_handle_ptr(__kmpc_global_thread_num(NULL));
}

static uint8_t mark_of(RegionUse use) {
  return use == USE_SENDS ? STATE_SENT : use == USE_FETCHES ? STATE_FETCHED : 0;
}

static void retire(Region *region) {
  FOR_EACH (claim, &region->claims) shadow_change(states, claim->on_host, mark_of(claim->use), 0);
  VECTOR_FREE(&region->claims);
  if (region->is_paused_for) return;
  LIST_REMOVE(region, among_all);
  free(region);
}

static Region *start(const HostTask *task) {
  HOLD_RECORDS();
  Region *region = LIST_FIRST(&regions);
  while (region->task != task) region = LIST_NEXT(region, among_all);
  region->has_started = true;
  return region;
}

static int32_t run_region(int32_t thread, HostTask *task) {
  Region *outer = running, *region = running = start(task);
  int32_t result = region->entry(thread, task);
  running = outer;
  HOLD_RECORDS();
  region->has_finished = true;
  if (!region->claims.count) retire(region);
  check_wake();
  return result;
}

static uint64_t add_task(const TaskDependences *dependences) {
  const void *parent = current_task();
  int level = omp_get_level();
  HOLD_RECORDS();
  has_had_tasks = true;
  return tasks_add(parent, level, dependences);
}

// A task of the host's or of the runtime's may be a link in a chain of dependences.
void *regions_submitting(void *task, bool is_target, const TaskDependences *dependences,
                         const void *caller) {
  bool has_dependences = dependences->count;
  CodeKind kind = objects_kind_at(caller);
  uint64_t number =
      kind != CODE_DEVICE && (is_target || has_dependences) ? add_task(dependences) : 0;
  if (kind != CODE_HOST) return NULL;
  has_dependent_host_task |= has_dependences && !is_target;
  if (!is_target) return NULL;
  HostTask *submitted = task;
  const Region made = {submitted,       submitted->entry,
                       current_task(),  omp_get_level(),
                       has_dependences, !has_dependences || !has_dependent_host_task,
                       .number = number};
  submitted->entry = run_region;
  if (made.is_paused_for) stack_mark_as_host(__builtin_frame_address(0));
  HOLD_RECORDS();
  Region *region = check_clone(&made, sizeof made);
  LIST_INSERT_HEAD(&regions, region, among_all);
  return made.is_paused_for ? region : NULL;
}

void regions_submitted(void *handle) {
  Region *region = handle;
  uint64_t deadline = clock_now() + LONGEST_PAUSE;
  HOLD_RECORDS();
  while (!region->has_finished && !pauses_are_futile && check_wait(deadline)) {
  }
  pauses_are_futile |= !region->has_started;
  region->is_paused_for = false;
  if (region->has_finished && !region->claims.count) retire(region);
  stack_unmark();
}

static bool may_cover(WaitKind kind, const Region *region, const void *task, int level) {
  return (kind != WAIT_DEPENDENCES || region->has_dependences) &&
         tasks_wait_may_cover(kind, task, level, region->parent, region->level);
}

void regions_waited(WaitKind kind, const TaskDependences *dependences, const void *caller) {
  if (kind == WAIT_CHILDREN || kind == WAIT_BARRIER) has_dependent_host_task = false;
  if (!has_had_tasks || objects_kind_at(caller) == CODE_DEVICE) return;
  const void *task = current_task();
  int level = omp_get_level();
  HOLD_RECORDS();
  tasks_note_wait(kind, task, level, dependences);
  for (Region *region = LIST_FIRST(&regions), *next; region; region = next) {
    next = LIST_NEXT(region, among_all);
    if (region->has_finished && may_cover(kind, region, task, level)) retire(region);
  }
}

TaskId regions_task(void) { return (TaskId){current_task(), running ? running->number : 0}; }

bool regions_is_running_one(void) { return running; }

// What a kernel has computed comes in many pieces, and the hull of those in one mapping will do.
void regions_claim(RegionUse use, Extent on_host, Spot spot, const Storage *mapping) {
  if (!running) return;
  FOR_EACH (claim, &running->claims) {
    if (use != USE_COMPUTES || claim->use != use || claim->storage.host != mapping->host) continue;
    claim->on_host =
        (Extent){MIN(claim->on_host.begin, on_host.begin), MAX(claim->on_host.end, on_host.end)};
    return;
  }
  check_require(VECTOR_PUSH(&running->claims, (RegionClaim){use, on_host, spot, *mapping}));
  shadow_change(states, on_host, 0, mark_of(use));
}

static const RegionClaim *claim_on(const Region *region, Extent extent, unsigned uses) {
  FOR_EACH (claim, &region->claims) {
    if ((uses >> claim->use & 1) && extents_overlap(claim->on_host, extent)) return claim;
  }
  return NULL;
}

// Another task than the parent may depend on the region, and is trusted to if that has finished.
bool regions_find_race(Extent on_host, unsigned uses, RegionClaim *found) {
  for (Region *region = LIST_FIRST(&regions), *next; region; region = next) {
    next = LIST_NEXT(region, among_all);
    const RegionClaim *claim = region == running ? NULL : claim_on(region, on_host, uses);
    if (!claim) continue;
    if (region->has_finished && region->has_dependences && region->parent != current_task()) {
      retire(region);
      continue;
    }
    *found = *claim;
    return true;
  }
  return false;
}
