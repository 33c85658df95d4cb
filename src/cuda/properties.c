// What CUDA and HIP programs can ask about a device.
#include "base/export.h"
#include "cuda/devices.h"
#include "runtime/facts.h"
#include "runtime/program/grid.h"

#include <stdio.h>
#include <string.h>

static uint64_t fact(const DeviceFacts *facts, const char *name, uint64_t otherwise) {
  for (size_t i = 0; i < facts->count; i++)
    if (strcmp(facts->items[i].name, name) == 0) return facts->items[i].value;
  return otherwise;
}

static void describe_limits(const DeviceInfo *info, FerryCudaProperties *properties) {
  int capability = text_starts_with(info->arch, "sm_") ? (int)strtol(info->arch + 3, NULL, 10) : 0;
  *properties = (FerryCudaProperties){
      .totalGlobalMem = info->memory_size,
      .memPitch = MIN(info->max_pitch, INT32_MAX),
      .sharedMemPerBlockOptin = info->max_shared_size,
      .warpSize = (int)info->warp_size,
      .multiProcessorCount = (int)info->compute_units,
      .maxThreadsPerBlock = (int)info->max_team_size,
      .maxThreadsPerMultiProcessor = (int)info->max_threads_per_unit,
      .major = capability / 10,
      .minor = capability % 10,
      .canMapHostMemory = true,
      .unifiedAddressing = true,
      .managedMemory = true,
  };
  snprintf(properties->name, sizeof properties->name, "%s", info->name);
  snprintf(properties->gcnArchName, sizeof properties->gcnArchName, "%s", info->arch);
  for (int axis = 0; axis < 3; axis++) {
    properties->maxThreadsDim[axis] = (int)grid_most_threads(info, axis);
    properties->maxGridSize[axis] = (int)MIN(info->max_teams[axis], INT32_MAX);
  }
}

static void describe_rest(const Device *device, FerryCudaProperties *properties) {
  const DeviceFacts facts = device_facts(device);
  size_t shared_size = device->info.max_shared_size;
  properties->sharedMemPerBlock = fact(&facts, "max_static_shared_memory", shared_size);
  properties->sharedMemPerMultiprocessor = fact(&facts, "shared_memory_per_unit", shared_size);
  properties->totalConstMem = fact(&facts, "constant_memory", 0);
  properties->textureAlignment = fact(&facts, "texture_alignment", 0);
  properties->regsPerBlock = (int)fact(&facts, "max_registers_per_team", 0);
  properties->clockRate = (int)fact(&facts, "core_megahertz", 0) * 1000;
  properties->memoryClockRate = (int)fact(&facts, "memory_megahertz", 0) * 1000;
  properties->memoryBusWidth = (int)fact(&facts, "memory_bus_bits", 0);
  properties->l2CacheSize = (int)fact(&facts, "l2_cache", 0);
  properties->asyncEngineCount = (int)fact(&facts, "copy_engines", 1);
  properties->deviceOverlap = properties->asyncEngineCount > 0;
  properties->concurrentKernels = (int)fact(&facts, "has_concurrent_kernels", true);
  properties->kernelExecTimeoutEnabled = (int)fact(&facts, "has_kernel_timeout", false);
  properties->computeMode = (int)fact(&facts, "compute_mode", 0);
  properties->integrated = (int)fact(&facts, "is_integrated", false);
  properties->ECCEnabled = (int)fact(&facts, "has_ecc", false);
  properties->isMultiGpuBoard = (int)fact(&facts, "is_on_multi_gpu_board", false);
  properties->concurrentManagedAccess = (int)fact(&facts, "has_concurrent_managed_access", true);
  properties->pageableMemoryAccess = device->info.shares_host_memory && !device->info.runs_on_host;
}

// The answer is kept: a driver takes milliseconds, and programs ask before each launch.
EXPORT FerryCudaStatus ferry_cudart_describe_device(const FerryCudaProperties **properties,
                                                    int number) {
  static _Atomic(const FerryCudaProperties *) known[MOST_TARGETS];
  CUDA_TRY(cuda_check_device(number));
  if ((*properties = known[number])) return FERRY_CUDA_SUCCESS;
  FerryCudaProperties *made = malloc(sizeof *made);
  if (!made) return cuda_fail(FERRY_CUDA_OUT_OF_MEMORY);
  const Device *device = target_numbered(number)->device;
  describe_limits(&device->info, made);
  describe_rest(device, made);
  if (atomic_compare_exchange_strong(&known[number], properties, made))
    *properties = made;
  else
    free(made);
  return FERRY_CUDA_SUCCESS;
}
