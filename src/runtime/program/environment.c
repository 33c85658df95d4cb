#include "runtime/program/environment.h"

#include "base/options.h"
#include "runtime/program/fault.h"

static Error *write_common(const Program *program, const Surroundings *surroundings) {
  if (!image_find_symbol(program->image, DEVICE_ENVIRONMENT_SYMBOL)) return NULL;
  const DeviceInfo *info = &program->device->info;
  uint32_t number = (uint32_t)program->device->number;
  const DeviceEnvironment environment = {
      .debug_bits = options.all_device_debug ? UINT32_MAX : options.device_debug,
      .device_count = MAX(surroundings->device_count, number + 1),
      .device_number = number,
      .dynamic_shared_size = (uint32_t)options.shared_memory_size,
      .clock_hertz = info->clock_hertz,
      .indirect_calls = surroundings->indirect_calls,
      .indirect_call_count = surroundings->indirect_call_count,
      .resident_warps = info->compute_units * info->max_threads_per_unit / MAX(info->warp_size, 1),
  };
  return program_write_global(program, DEVICE_ENVIRONMENT_SYMBOL, &environment, sizeof environment);
}

static Error *write_extra(const Program *program, const Surroundings *surroundings) {
  if (!image_find_symbol(program->image, EXTRA_ENVIRONMENT_SYMBOL)) return NULL;
  ExtraEnvironment environment = {
      .allows_cancellation = surroundings->allows_cancellation,
      .max_task_priority = surroundings->max_task_priority,
      .max_teams = options.num_teams,
      .teams_thread_limit = options.teams_thread_limit,
  };
  TRY(fault_provide_record(program->device, &environment.fault_record));
  return program_write_global(program, EXTRA_ENVIRONMENT_SYMBOL, &environment, sizeof environment);
}

Error *environment_write(const Program *program, const Surroundings *surroundings) {
  TRY(write_common(program, surroundings));
  return write_extra(program, surroundings);
}
