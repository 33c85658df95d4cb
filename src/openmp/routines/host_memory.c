// LLVM's routines for memory that both the host and a device can reach. libomp calls them too, for
// its llvm_omp_target_*_mem_alloc allocators and the pinned trait.
#include "base/export.h"
#include "openmp/abi/policy.h"
#include "openmp/routines/routines.h"
#include "runtime/memory/page_locks.h"

// Which device each block is from, so that a wrong free is refused before a driver sees it.
static struct {
  Lock lock;
  RangeTree of_kind[MEMORY_SHARED + 1];
} blocks = {.lock = LOCK(ALLOCATIONS)};

static Error *remember(MemoryKind kind, uintptr_t address, Device *device) {
  HOLD(&blocks.lock);
  return range_tree_put(&blocks.of_kind[kind], address, device);
}

static Device *forget(MemoryKind kind, uintptr_t address) {
  HOLD(&blocks.lock);
  Device *device = range_tree_get(&blocks.of_kind[kind], address);
  range_tree_remove(&blocks.of_kind[kind], address);
  return device;
}

static Error *allocate_on(Device *device, MemoryKind kind, size_t size, uintptr_t *address) {
  TRY(device->backend->allocate(device->handle, kind, size, address));
  Error *error = remember(kind, *address, device);
  if (error) error_free(device->backend->release(device->handle, kind, *address));
  return error;
}

static void *allocate(MemoryKind kind, size_t size, int number, const char *routine) {
  Target *target;
  if (!size || !policy_target_for_routine(number, routine, &target)) return NULL;
  if (!target) return malloc(size);
  uintptr_t address = 0;
  Error *error = target_blame(target, allocate_on(target->device, kind, size, &address));
  error = error_advise(error, "the call returns NULL; ask for less");
  return policy_succeeded(error, routine) ? (void *)address : NULL;
}

// libomp passes the default device, which may have changed since the block was allocated.
static void release(MemoryKind kind, void *address, int number, const char *routine) {
  if (!address) return;
  Device *device = forget(kind, (uintptr_t)address);
  Target *target;
  if (device)
    policy_succeeded(device->backend->release(device->handle, kind, (uintptr_t)address), routine);
  else if (!policy_target_for_routine(number, routine, &target))
    return;
  else if (!target)
    free(address);
  else
    policy_succeeded(error_advise(error_new(ERROR_INVALID, "%p is not allocated", address),
                                  "free each block once, with the routine of its own kind"),
                     routine);
}

EXPORT void *llvm_omp_target_alloc_host(size_t size, int device) {
  return allocate(MEMORY_HOST, size, device, __func__);
}

EXPORT void *llvm_omp_target_alloc_shared(size_t size, int device) {
  return allocate(MEMORY_SHARED, size, device, __func__);
}

EXPORT void llvm_omp_target_free_host(void *address, int device) {
  release(MEMORY_HOST, address, device, __func__);
}

EXPORT void llvm_omp_target_free_shared(void *address, int device) {
  release(MEMORY_SHARED, address, device, __func__);
}

// Returns the address by which the device reaches the memory, which is the host's.
EXPORT void *llvm_omp_target_lock_mem(void *address, size_t size, int device) {
  Target *target;
  if (!address || !size || !policy_target_for_routine(device, __func__, &target)) return NULL;
  if (!target) return address;
  Error *error = target_blame(target, page_locks_add(target->device, address, size));
  return policy_succeeded(error, __func__) ? address : NULL;
}

EXPORT void llvm_omp_target_unlock_mem(void *address, int device) {
  Target *target;
  if (!address || !policy_target_for_routine(device, __func__, &target) || !target) return;
  policy_succeeded(target_blame(target, page_locks_remove(target->device, address)), __func__);
}

// The host's version of a region has no dynamic shared memory, but has to link.
EXPORT void *llvm_omp_target_dynamic_shared_alloc(void) { return NULL; }
EXPORT void *llvm_omp_get_dynamic_shared(void) { return NULL; }
