#include "runtime/facts.h"

#include "runtime/program/grid.h"

static void add(DeviceFacts *facts, const char *name, uint64_t value) {
  facts->items[facts->count++] = (DeviceFact){name, value};
}

static void add_grid_limits(DeviceFacts *facts, const DeviceInfo *info) {
  static const char *const teams[] = {"max_teams_x", "max_teams_y", "max_teams_z"};
  static const char *const threads[] = {"max_threads_x", "max_threads_y", "max_threads_z"};
  add(facts, "compute_units", info->compute_units);
  add(facts, "warp_size", info->warp_size);
  add(facts, "max_team_size", info->max_team_size);
  add(facts, "max_threads_per_unit", info->max_threads_per_unit);
  add(facts, "max_shared_memory", info->max_shared_size);
  for (int axis = 0; axis < 3; axis++) add(facts, teams[axis], info->max_teams[axis]);
  for (int axis = 0; axis < 3; axis++) add(facts, threads[axis], grid_most_threads(info, axis));
}

DeviceFacts device_facts(const Device *device) {
  const Backend *backend = device->backend;
  DeviceFacts facts = {0};
  add(&facts, "memory", device->info.memory_size);
  if (device->info.runs_grids) add_grid_limits(&facts, &device->info);
  unsigned core = 0, memory = 0;
  if (backend->read_clocks) error_free(backend->read_clocks(device->index, &core, &memory));
  if (core) add(&facts, "core_megahertz", core);
  if (memory) add(&facts, "memory_megahertz", memory);
  if (backend->read_facts)
    facts.count += backend->read_facts(device->index, facts.items + facts.count,
                                       MOST_DEVICE_FACTS - facts.count);
  return facts;
}
