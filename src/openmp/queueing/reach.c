#include "openmp/queueing/reach.h"

#include "openmp/map/inspect.h"
#include "runtime/memory/address_table.h"

// Memory that another library has allocated may be of any kind.
static bool is_null_or_on(const Device *device, uintptr_t address) {
  MemoryRange range;
  return !address || (address_table_find(address, &range) && range.kind == MEMORY_DEVICE &&
                      range.device == device);
}

// OpenMP forbids a kernel to change an attached pointer. Any other may hold anything by now.
static bool is_confined(const Device *device, const Plan *plan, FollowedPointer pointer) {
  if (pointer.parameter >= plan->results.count) return false;
  if (pointer.offset == PARAMETER_ITSELF)
    return is_null_or_on(device, plan->results.items[pointer.parameter]);
  uintptr_t value;
  return map_find_attached(plan, pointer.parameter, pointer.offset, &value) &&
         is_null_or_on(device, value);
}

bool reach_is_confined(const TargetKernel *kernel, const Plan *plan) {
  const KernelReach *reach = &kernel->reach;
  if (!reach->start_mark) return false;
  uint64_t mapped = map_results_with_own_memory(plan);
  for (uint32_t i = 0; i < reach->count; i++) {
    const FollowedPointer pointer = reach->pointers[i];
    bool is_mapped = pointer.offset == PARAMETER_ITSELF && pointer.parameter < 64 &&
                     (mapped >> pointer.parameter & 1);
    if (!is_mapped && !is_confined(kernel->kernel.device, plan, pointer)) return false;
  }
  return true;
}
