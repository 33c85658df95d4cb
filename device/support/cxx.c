// What C++ expects of its library. The rest is in library/cxx.
#include "device/context.h"
#include "device/lockstep.h"
#include "device/support/fault.h"

enum { DEFAULT_ALLOCATOR = 1 };
void *omp_aligned_alloc(size_t alignment, size_t size, uintptr_t allocator);
void omp_free(void *memory, uintptr_t allocator);

static INLINE void *or_fail(void *memory) {
  if (!memory) fail("the heap has no room for operator new", "raise LIBOMPTARGET_HEAP_SIZE");
  return memory;
}

static INLINE void *allocate_aligned(size_t size, size_t alignment) {
  return omp_aligned_alloc(alignment, size ? size : 1, DEFAULT_ALLOCATOR);
}

// The mangled names of the forms for objects, then for arrays.
#define OPERATORS(new, delete)                                                                     \
  OVERRIDABLE void *new(size_t size) { return or_fail(malloc(size ? size : 1)); }                  \
  OVERRIDABLE void *new##RKSt9nothrow_t(size_t size, const void *tag) {                            \
    return malloc(size ? size : 1);                                                                \
  }                                                                                                \
  OVERRIDABLE void *new##St11align_val_t(size_t size, size_t alignment) {                          \
    return or_fail(allocate_aligned(size, alignment));                                             \
  }                                                                                                \
  OVERRIDABLE void *new##St11align_val_tRKSt9nothrow_t(size_t size, size_t alignment,              \
                                                       const void *tag) {                          \
    return allocate_aligned(size, alignment);                                                      \
  }                                                                                                \
  OVERRIDABLE void delete(void *memory) { free(memory); }                                          \
  OVERRIDABLE void delete##m(void *memory, size_t size) { delete(memory); }                        \
  OVERRIDABLE void delete##St11align_val_t(void *memory, size_t alignment) {                       \
    omp_free(memory, DEFAULT_ALLOCATOR);                                                           \
  }                                                                                                \
  OVERRIDABLE void delete##mSt11align_val_t(void *memory, size_t size, size_t alignment) {         \
    delete##St11align_val_t(memory, alignment);                                                    \
  }                                                                                                \
  OVERRIDABLE void delete##RKSt9nothrow_t(void *memory, const void *tag) { delete(memory); }       \
  OVERRIDABLE void delete##St11align_val_tRKSt9nothrow_t(void *memory, size_t alignment,           \
                                                         const void *tag) {                        \
    delete##St11align_val_t(memory, alignment);                                                    \
  }

OPERATORS(_Znwm, _ZdlPv)
OPERATORS(_Znam, _ZdaPv)

OVERRIDABLE _Noreturn void __cxa_pure_virtual(void) {
  fail("it called a pure virtual function", NULL);
}

// The guard of a static local: see src/passes/library/static_locals.c.
enum { UNCLAIMED, CLAIMED, INITIALIZED };

bool __ferry_guard_claim(uint32_t *guard) {
  return PEEK(guard) == UNCLAIMED && replace_if(guard, UNCLAIMED, CLAIMED) == UNCLAIMED;
}

void __ferry_guard_release(uint32_t *guard) {
  gpu_hand_over();
  wake_waiters(guard, INITIALIZED);
}

// Lanes in lockstep come here together, so the one that initializes has finished by then. Being
// convergent keeps the optimizer from giving the others a copy of the loop to spin in.
OUT_OF_LINE void __ferry_guard_wait(uint32_t *guard) {
  gpu_sync_lanes(gpu_active_lanes());
  while (PEEK(guard) != INITIALIZED) gpu_pause();
  gpu_hand_over();
}
