// The properties of platforms and devices.
#include "offload_api/device.h"
#include "offload_api/implementation.h"
#include "runtime/program/grid.h"

#include <unistd.h>

enum { IEEE_ARITHMETIC = OL_DEVICE_FP_CAPABILITY_FLAG_SOFT_FLOAT - 1 }; // all the lower flags

ol_result_t ol_describe_platform(ol_platform_handle_t platform, ol_platform_info_t property,
                                 Answer *answer) {
  switch (property) {
  case OL_PLATFORM_INFO_NAME: return answer_set_text(answer, platform->kind.name);
  case OL_PLATFORM_INFO_VENDOR_NAME: return answer_set_text(answer, platform->kind.vendor);
  case OL_PLATFORM_INFO_BACKEND:
    return ANSWER(answer, ol_platform_backend_t, platform->kind.backend);
  default:
    return answer_set_text(
        answer,
        text_format("v%d.%d.%d", OL_VERSION_MAJOR, OL_VERSION_MINOR, OL_VERSION_PATCH).chars);
  }
}

static uint32_t saturated(uint64_t value) { return (uint32_t)MIN(value, UINT32_MAX); }

// A kernel that is a function counts as one thread, which runs whatever the grid.
static uint32_t most_in_group(const DeviceInfo *info, int axis) {
  return info->runs_grids ? grid_most_threads(info, axis) : 1;
}

static uint32_t most_in_launch(const DeviceInfo *info, int axis) {
  if (!info->runs_grids) return UINT32_MAX;
  return saturated((uint64_t)info->max_teams[axis] * most_in_group(info, axis));
}

static ol_result_t answer_by_axis(Answer *answer, const DeviceInfo *info,
                                  uint32_t (*along)(const DeviceInfo *, int)) {
  return ANSWER(answer, ol_dimensions_t, along(info, 0), along(info, 1), along(info, 2));
}

static ol_result_t answer_clock(Answer *answer, const Device *device, bool of_memory) {
  unsigned core, memory;
  OL_TRY(result_of(device_read_clocks(device, &core, &memory)));
  return ANSWER(answer, uint32_t, of_memory ? memory : core);
}

static ol_result_t answer_driver_version(Answer *answer, unsigned version) {
  if (!version) return answer_set_text(answer, FERRY_VERSION);
  return answer_set_text(answer, text_format("%u.%u", version / 1000, version % 1000 / 10).chars);
}

static uint32_t compute_units(const DeviceInfo *info) {
  return info->runs_grids ? info->compute_units : (uint32_t)sysconf(_SC_NPROCESSORS_ONLN);
}

ol_result_t ol_describe_device(ol_device_handle_t device, ol_device_info_t property,
                               Answer *answer) {
  const DeviceInfo *info = &device->core->info;
  const PlatformKind *kind = &device->platform->kind;
  switch (property) {
  case OL_DEVICE_INFO_TYPE: return ANSWER(answer, ol_device_type_t, kind->device_type);
  case OL_DEVICE_INFO_PLATFORM: return ANSWER(answer, ol_platform_handle_t, device->platform);
  case OL_DEVICE_INFO_NAME:
  case OL_DEVICE_INFO_PRODUCT_NAME:
    return answer_set_text(answer, ol_is_host(device) ? "Virtual Host Device" : info->name);
  case OL_DEVICE_INFO_UID: return answer_set_text(answer, ol_is_host(device) ? "HOST" : info->uid);
  case OL_DEVICE_INFO_VENDOR: return answer_set_text(answer, kind->vendor);
  case OL_DEVICE_INFO_VENDOR_ID: return ANSWER(answer, uint32_t, kind->vendor_id);
  case OL_DEVICE_INFO_DRIVER_VERSION: return answer_driver_version(answer, info->driver_version);
  case OL_DEVICE_INFO_MAX_WORK_GROUP_SIZE:
    return ANSWER(answer, uint32_t, MAX(info->max_team_size, 1));
  case OL_DEVICE_INFO_MAX_WORK_GROUP_SIZE_PER_DIMENSION:
    return answer_by_axis(answer, info, most_in_group);
  case OL_DEVICE_INFO_MAX_WORK_SIZE: return ANSWER(answer, uint32_t, most_in_launch(info, 0));
  case OL_DEVICE_INFO_MAX_WORK_SIZE_PER_DIMENSION:
    return answer_by_axis(answer, info, most_in_launch);
  case OL_DEVICE_INFO_NUM_COMPUTE_UNITS: return ANSWER(answer, uint32_t, compute_units(info));
  case OL_DEVICE_INFO_MAX_CLOCK_FREQUENCY: return answer_clock(answer, device->core, false);
  case OL_DEVICE_INFO_MEMORY_CLOCK_RATE: return answer_clock(answer, device->core, true);
  case OL_DEVICE_INFO_ADDRESS_BITS: return ANSWER(answer, uint32_t, 64);
  case OL_DEVICE_INFO_MAX_MEM_ALLOC_SIZE:
  case OL_DEVICE_INFO_GLOBAL_MEM_SIZE: return ANSWER(answer, uint64_t, info->memory_size);
  case OL_DEVICE_INFO_WORK_GROUP_LOCAL_MEM_SIZE:
    return ANSWER(answer, uint64_t, info->max_shared_size);
  case OL_DEVICE_INFO_SINGLE_FP_CONFIG:
  case OL_DEVICE_INFO_DOUBLE_FP_CONFIG: return ANSWER(answer, uint32_t, IEEE_ARITHMETIC);
  // As in LLVM, no device promises anything of half precision, and the other widths are 1.
  case OL_DEVICE_INFO_HALF_FP_CONFIG:
  case OL_DEVICE_INFO_NATIVE_VECTOR_WIDTH_HALF: return ANSWER(answer, uint32_t, 0);
  default: return ANSWER(answer, uint32_t, 1);
  }
}
