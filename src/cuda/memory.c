// The memory calls of CUDA and HIP programs, on OpenMP's routines. Those name a device for each
// address and these do not, so each block's device is remembered.
#include "base/export.h"
#include "cuda/status.h"
#include "openmp/abi/policy.h"
#include "openmp/libomp/libomp.h"
#include "openmp/routines/routines.h"

enum { HOST = -1 };

typedef struct {
  size_t size;
  int device;
  FerryCudaMemory kind;
  bool is_variable; // which cannot be freed
} Block;

static const struct {
  void *(*allocate)(size_t size, int device);
  void (*release)(void *address, int device);
} routines[] = {
    [FERRY_CUDA_DEVICE] = {omp_target_alloc, omp_target_free},
    [FERRY_CUDA_PINNED] = {llvm_omp_target_alloc_host, llvm_omp_target_free_host},
    [FERRY_CUDA_MANAGED] = {llvm_omp_target_alloc_shared, llvm_omp_target_free_shared},
};

static Lock lock = LOCK(ALLOCATIONS);
static RangeTree blocks;

static bool remember(const void *address, Block block) {
  HOLD(&lock);
  Block *known = range_tree_get(&blocks, (uintptr_t)address), *copy = known;
  if (!copy && !(copy = malloc(sizeof *copy))) return false;
  *copy = block;
  Error *error = known ? NULL : range_tree_put(&blocks, (uintptr_t)address, copy);
  if (!error) return true;
  error_free(error);
  free(copy);
  return false;
}

static Block *forget(const void *address) {
  HOLD(&lock);
  Block *block = range_tree_get(&blocks, (uintptr_t)address);
  if (!block || block->is_variable) return NULL;
  range_tree_remove(&blocks, (uintptr_t)address);
  return block;
}

// *device is the guess for an address in no block. Fails if the bytes run over a block's end.
static bool locate(const void *address, size_t size, int *device) {
  HOLD(&lock);
  RangeHit hit = range_tree_at_or_before(&blocks, (uintptr_t)address);
  const Block *block = hit.value;
  size_t offset = (uintptr_t)address - hit.key;
  if (!block || offset >= block->size) return address;
  *device = block->kind == FERRY_CUDA_DEVICE ? block->device : HOST;
  return fits_in(offset, size, block->size);
}

EXPORT FerryCudaStatus ferry_cuda_allocate(void **address, size_t size, FerryCudaMemory kind) {
  if (!address || kind >= COUNT_OF(routines)) return cuda_fail(FERRY_CUDA_INVALID_VALUE);
  *address = NULL;
  int device = omp_get_default_device();
  FerryCudaStatus status = cuda_check_device(device);
  if (status || !size) return status;
  void *memory = routines[kind].allocate(size, device);
  if (memory && remember(memory, (Block){size, device, kind})) {
    *address = memory;
    return FERRY_CUDA_SUCCESS;
  }
  routines[kind].release(memory, device);
  return cuda_fail(FERRY_CUDA_OUT_OF_MEMORY);
}

EXPORT FerryCudaStatus ferry_cuda_free(void *address) {
  if (!address) return FERRY_CUDA_SUCCESS;
  Block *block = forget(address);
  if (!block) return cuda_fail(FERRY_CUDA_INVALID_VALUE);
  routines[block->kind].release(address, block->device);
  free(block);
  return FERRY_CUDA_SUCCESS;
}

// The first from `start` on that can be freed, or NULL.
static char *next_block_of(int device, const char *start) {
  HOLD(&lock);
  for (RangeHit hit = range_tree_at_or_after(&blocks, (uintptr_t)start); hit.found;
       hit = range_tree_at_or_after(&blocks, hit.key + 1)) {
    const Block *block = hit.value;
    if (block->device == device && !block->is_variable) return (char *)hit.key;
  }
  return NULL;
}

EXPORT FerryCudaStatus ferry_cuda_free_all(void) {
  int device = omp_get_default_device();
  for (char *block = NULL; (block = next_block_of(device, block));) ferry_cuda_free(block);
  return FERRY_CUDA_SUCCESS;
}

typedef struct {
  int to, from;
} Route;

static Route guess_route(FerryCudaDirection direction) {
  bool is_within = direction == FERRY_CUDA_DEVICE_TO_DEVICE;
  int current = omp_get_default_device();
  return (Route){is_within || direction == FERRY_CUDA_HOST_TO_DEVICE ? current : HOST,
                 is_within || direction == FERRY_CUDA_DEVICE_TO_HOST ? current : HOST};
}

EXPORT FerryCudaStatus ferry_cuda_copy(void *to, const void *from, size_t size,
                                       FerryCudaDirection direction) {
  if (!size) return FERRY_CUDA_SUCCESS;
  Route route = guess_route(direction);
  bool succeeds = locate(to, size, &route.to) && locate(from, size, &route.from) &&
                  omp_target_memcpy(to, from, size, 0, 0, route.to, route.from) == 0;
  return succeeds ? FERRY_CUDA_SUCCESS : cuda_fail(FERRY_CUDA_INVALID_VALUE);
}

static bool locate_rows(const void *address, size_t pitch, size_t width, size_t rows, int *device) {
  size_t size;
  return width <= pitch && !__builtin_mul_overflow(pitch, rows, &size) &&
         locate(address, size - (pitch - width), device);
}

EXPORT FerryCudaStatus ferry_cuda_copy_rows(void *to, size_t to_pitch, const void *from,
                                            size_t from_pitch, size_t width, size_t rows,
                                            FerryCudaDirection direction) {
  if (!width || !rows) return FERRY_CUDA_SUCCESS;
  Route route = guess_route(direction);
  const size_t volume[] = {rows, width}, origin[] = {0, 0};
  const size_t to_shape[] = {rows, to_pitch}, from_shape[] = {rows, from_pitch};
  bool succeeds = locate_rows(to, to_pitch, width, rows, &route.to) &&
                  locate_rows(from, from_pitch, width, rows, &route.from) &&
                  omp_target_memcpy_rect(to, from, 1, 2, volume, origin, origin, to_shape,
                                         from_shape, route.to, route.from) == 0;
  return succeeds ? FERRY_CUDA_SUCCESS : cuda_fail(FERRY_CUDA_INVALID_VALUE);
}

EXPORT FerryCudaStatus ferry_cuda_fill(void *to, int byte, size_t size) {
  int device = omp_get_default_device();
  bool succeeds = !size || (locate(to, size, &device) && omp_target_memset(to, byte, size, device));
  return succeeds ? FERRY_CUDA_SUCCESS : cuda_fail(FERRY_CUDA_INVALID_VALUE);
}

EXPORT FerryCudaStatus ferry_cuda_find_symbol(void **address, const void *symbol, size_t size) {
  if (!address) return cuda_fail(FERRY_CUDA_INVALID_VALUE);
  int device = omp_get_default_device();
  FerryCudaStatus status = cuda_check_device(device);
  if (status) return status;
  if (!(*address = omp_get_mapped_ptr(symbol, device))) return cuda_fail(FERRY_CUDA_INVALID_SYMBOL);
  bool is_known = remember(*address, (Block){size, device, FERRY_CUDA_DEVICE, true});
  return is_known ? FERRY_CUDA_SUCCESS : cuda_fail(FERRY_CUDA_OUT_OF_MEMORY);
}
