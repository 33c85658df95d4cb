#include "backend/cuda/facts.h"

#include "backend/cuda/driver.h"

static const struct {
  CUdevice_attribute attribute;
  const char *name;
} wanted[] = {
    {CU_DEVICE_ATTRIBUTE_TOTAL_CONSTANT_MEMORY, "constant_memory"},
    {CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_BLOCK, "max_registers_per_team"},
    {CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK, "max_static_shared_memory"},
    {CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR, "shared_memory_per_unit"},
    {CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE, "l2_cache"},
    {CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH, "memory_bus_bits"},
    {CU_DEVICE_ATTRIBUTE_MAX_PITCH, "max_pitch"},
    {CU_DEVICE_ATTRIBUTE_TEXTURE_ALIGNMENT, "texture_alignment"},
    {CU_DEVICE_ATTRIBUTE_ASYNC_ENGINE_COUNT, "copy_engines"},
    {CU_DEVICE_ATTRIBUTE_COMPUTE_MODE, "compute_mode"},
    {CU_DEVICE_ATTRIBUTE_KERNEL_EXEC_TIMEOUT, "has_kernel_timeout"},
    {CU_DEVICE_ATTRIBUTE_INTEGRATED, "is_integrated"},
    {CU_DEVICE_ATTRIBUTE_CAN_MAP_HOST_MEMORY, "can_map_host_memory"},
    {CU_DEVICE_ATTRIBUTE_CONCURRENT_KERNELS, "has_concurrent_kernels"},
    {CU_DEVICE_ATTRIBUTE_ECC_ENABLED, "has_ecc"},
    {CU_DEVICE_ATTRIBUTE_UNIFIED_ADDRESSING, "has_unified_addressing"},
    {CU_DEVICE_ATTRIBUTE_MANAGED_MEMORY, "has_managed_memory"},
    {CU_DEVICE_ATTRIBUTE_CONCURRENT_MANAGED_ACCESS, "has_concurrent_managed_access"},
    {CU_DEVICE_ATTRIBUTE_COMPUTE_PREEMPTION_SUPPORTED, "has_preemption"},
    {CU_DEVICE_ATTRIBUTE_COOPERATIVE_LAUNCH, "has_cooperative_launch"},
    {CU_DEVICE_ATTRIBUTE_MULTI_GPU_BOARD, "is_on_multi_gpu_board"},
};

static Error *read_fact(int index, CUdevice_attribute attribute, int *value) {
  CUdevice device;
  TRY(CUDA(cuDeviceGet, &device, index));
  return CUDA(cuDeviceGetAttribute, value, attribute, device);
}

size_t cuda_read_facts(int index, DeviceFact *facts, size_t room) {
  size_t count = 0;
  for (size_t i = 0; i < COUNT_OF(wanted) && count < room; i++) {
    int value = 0;
    Error *error = read_fact(index, wanted[i].attribute, &value);
    if (!error) facts[count++] = (DeviceFact){wanted[i].name, (unsigned)value};
    error_free(error);
  }
  return count;
}
