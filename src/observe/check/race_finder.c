#include "observe/check/race_finder.h"

#include "observe/check/findings/report.h"
#include "observe/check/races/agents.h"
#include "observe/check/races/outstanding.h"
#include "observe/check/races/places.h"
#include "observe/check/races/team_memory.h"
#include "observe/check/races/touches.h"
#include "observe/check/records/objects.h"
#include "observe/check/records/state.h"
#include "observe/check/regions.h"
#include "observe/check/schedule/allocators.h"
#include "observe/check/schedule/constructs.h"
#include "observe/check/schedule/doacross.h"
#include "observe/check/schedule/locks.h"
#include "observe/check/schedule/teams.h"
#include "observe/check/schedule/worksharing.h"
#include "openmp/cpu/host_imports.h"
#include "openmp/registry.h"

#include <string.h>

static RaceLink hooks;
// Whether an object that can report races has attached, and whether a device has been taken over.
static atomic_bool is_offered, is_running;
// What is known of the calling thread's next kernel.
typedef struct {
  TaskId task;
  Spot construct;
  Storages unmapped_items;
} NextKernel;

static _Thread_local NextKernel next_kernel;

static void note_variable(uintptr_t address, size_t size, const char *name, const void *caller) {
  if (present_is_caller()) places_add_local(&(Local){extent_of(address, size), name, caller});
}

static void note_reduction(uint32_t begins) {
  agents_set_reduction(begins ? REDUCTION_IN_LEAGUE : REDUCTION_NONE);
}

Error *race_finder_start(void) {
  if (!report_wants_races()) return NULL;
  hooks = (RaceLink){.touch_range = touches_range_hook,
                     agents_note_atomic,
                     agents_begin_iteration,
                     note_variable,
                     note_reduction};
  memcpy((void *)hooks.touch, (const void *)touches_hooks, sizeof hooks.touch);
  TRY(order_start());
  TRY(history_start());
  return actors_start();
}

const RaceLink *race_finder_attach(const ProbeView *view, bool is_marked, const char *team_memory,
                                   const char *team_memory_end) {
  if (!report_wants_races()) return NULL;
  is_offered = true;
  if (!view->is_device) return NULL;
  if (!is_marked) report_sighting(SAW_UNMARKED_CODE);
  conflicts_note_image(view);
  team_memory_add((Extent){(uintptr_t)team_memory, (uintptr_t)team_memory_end});
  return is_marked ? &hooks : NULL;
}

// Under unified shared memory nothing else has the names.
void race_finder_note_clause(const Origin *origin, const EventClause *clause) {
  if (!is_running || !origin->variable || !(registry_requirements() & REQUIRES_UNIFIED_MEMORY))
    return;
  const Storage item = {*origin, clause->host, clause->host, clause->base, clause->size};
  check_require(VECTOR_PUSH(&next_kernel.unmapped_items, item));
}

void race_finder_note_launch(Spot construct) {
  next_kernel.construct = construct;
  next_kernel.task = regions_task();
}

static void *prepare(void) { return &next_kernel; }

static void run(void *prepared, const CpuGrid *grid, const KernelCall *call) {
  NextKernel *next = prepared;
  Work work = {next->task, next->construct, next->unmapped_items};
  outstanding_begin(&work);
  teams_run_kernel(grid, call);
  locks_end_kernel();
  outstanding_end(&work);
  VECTOR_FREE(&next->unmapped_items);
}

void race_finder_take_over(const Target *target) {
  static const CpuImport *const imports[] = {teams_imports, worksharing_imports, doacross_imports,
                                             locks_imports, constructs_imports,  allocators_imports,
                                             NULL};
  static const CpuSubstitute substitute = {prepare, run, imports};
  if (report_wants_races() && !is_offered) report_sighting(SAW_UNMARKED_CODE);
  if (!is_offered) return;
  is_running = true;
  host_imports_set_substitute(target, &substitute);
}

// A mapping's first and last copies cannot meet a kernel that holds it. A copy to the host that
// does not wait for a region is a nowait-race.
void race_finder_note_copy(ConstructKind kind, Spot construct, Extent on_device, bool is_write) {
  const TaskId task = regions_task();
  if (is_running && (kind == CONSTRUCT_UPDATE || kind == CONSTRUCT_EXIT_DATA) &&
      (task.number || is_write))
    outstanding_note_copy(task, construct, on_device, is_write);
}

static bool is_for_kernel(const void *caller) {
  return present_is_caller() && objects_kind_at(caller) != CODE_RUNTIME;
}

void race_finder_note_block(void *block, size_t size, const void *caller) {
  if (is_for_kernel(caller)) places_add_block(extent_of((uintptr_t)block, size));
}

void race_finder_note_free(void *block, const void *caller) {
  if (is_for_kernel(caller)) places_remove_block((uintptr_t)block);
}
