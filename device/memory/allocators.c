// omp_alloc and its kin. Every memory space is the heap, so an allocator is only its traits.
//
// Every thread of a kernel may make one, for a uses_allocators clause. So a handle spells out the
// alignment and the fallback itself, and only one with a pool or a second allocator takes a slot.
#include "device/controls.h"
#include "device/support/fault.h"

typedef uintptr_t Handle;

enum { TO_DEFAULT, TO_NULL, TO_ABORT, TO_OTHER }; // in the order of omp_atv_default_mem_fb
enum { NULL_ALLOCATOR, DEFAULT_ALLOCATOR, FIRST_SPELLED = 128, FIRST_SLOT = 256, SLOTS = 128 };
enum { ALIGNMENT_BITS = 5, LEAST_ALIGNMENT = 16 };

typedef struct {
  size_t alignment, pool_size; // 0: no limit
  uint32_t fallback;
  Handle other;
} Traits;

typedef struct {
  uint32_t is_taken;
  size_t used;
  Traits traits;
} Slot;

static Slot slots[SLOTS];

// Just before each allocation.
typedef struct {
  uint32_t offset; // from what malloc gave
  uint32_t allocator;
  size_t size;
} Header;

static INLINE Slot *slot_of(Handle handle) {
  return handle - FIRST_SLOT < SLOTS ? &slots[handle - FIRST_SLOT] : NULL;
}

// Any other handle is predefined, or was made on the host and means nothing here.
static INLINE Traits traits_of(Handle handle) {
  if (slot_of(handle)) return slot_of(handle)->traits;
  Handle bits = handle - FIRST_SPELLED;
  if (bits >= FIRST_SLOT - FIRST_SPELLED) return (Traits){.fallback = TO_NULL};
  return (Traits){(size_t)1 << bits % (1 << ALIGNMENT_BITS), 0, bits >> ALIGNMENT_BITS};
}

static Handle handle_for(Traits traits) {
  if (!traits.pool_size && traits.fallback != TO_OTHER)
    return FIRST_SPELLED + (traits.fallback << ALIGNMENT_BITS) + __builtin_ctzll(traits.alignment);
  for (Slot *slot = slots; slot < slots + SLOTS; slot++) {
    if (replace_if(&slot->is_taken, false, true)) continue;
    gpu_hand_over();
    slot->used = 0;
    slot->traits = traits;
    return FIRST_SLOT + (Handle)(slot - slots);
  }
  return NULL_ALLOCATOR;
}

static INLINE bool is_valid_alignment(size_t alignment) {
  return __builtin_popcountll(alignment) == 1 && alignment <= 1u << 31;
}

typedef struct {
  int32_t key;
  uintptr_t value;
} Trait;

Handle omp_init_allocator(uintptr_t space, int count, const Trait *given) {
  enum { ALIGNMENT = 2, POOL_SIZE = 4, FALLBACK = 5, FALLBACK_DATA = 6, FIRST_FALLBACK = 11 };
  Traits traits = {1};
  for (const Trait *trait = given; trait < given + count; trait++) {
    if (trait->value == UINTPTR_MAX) continue; // omp_atv_default
    if (trait->key == ALIGNMENT) traits.alignment = trait->value;
    if (trait->key == POOL_SIZE) traits.pool_size = trait->value;
    if (trait->key == FALLBACK) traits.fallback = (uint32_t)trait->value - FIRST_FALLBACK;
    if (trait->key == FALLBACK_DATA) traits.other = trait->value;
  }
  bool is_valid = is_valid_alignment(traits.alignment) && traits.fallback <= TO_OTHER &&
                  (traits.fallback != TO_OTHER || traits.other);
  return is_valid ? handle_for(traits) : NULL_ALLOCATOR;
}

void omp_destroy_allocator(Handle handle) {
  if (!slot_of(handle)) return;
  gpu_hand_over();
  PUBLISH(&slot_of(handle)->is_taken, false);
}

INLINE void omp_set_default_allocator(Handle handle) {
  SET_CONTROL(allocator, handle < FIRST_SLOT + SLOTS ? handle : DEFAULT_ALLOCATOR);
}

INLINE Handle omp_get_default_allocator(void) {
  Handle handle = current_controls().allocator;
  return handle ? handle : DEFAULT_ALLOCATOR;
}

// Returns what the allocator's pool then holds.
static INLINE size_t charge(Handle handle, size_t size) {
  Slot *slot = slot_of(handle);
  return slot ? __atomic_add_fetch(&slot->used, size, __ATOMIC_RELAXED) : 0;
}

static INLINE Header *header_of(void *memory) { return (Header *)memory - 1; }

static void *take(Handle handle, size_t pool_size, size_t alignment, size_t size) {
  if (size > SIZE_MAX / 2) return NULL;
  bool fits = charge(handle, size) <= pool_size || !pool_size;
  char *start = fits ? malloc(size + alignment) : NULL;
  if (!start) {
    charge(handle, -size);
    return NULL;
  }
  size_t offset = alignment - (uintptr_t)start % alignment;
  *header_of(start + offset) =
      (Header){(uint32_t)offset, handle < FIRST_SLOT + SLOTS ? handle : DEFAULT_ALLOCATOR, size};
  return start + offset;
}

static void *allocate(Handle handle, size_t alignment, size_t size) {
  if (!size || !is_valid_alignment(alignment)) return NULL;
  if (alignment < LEAST_ALIGNMENT) alignment = LEAST_ALIGNMENT;
  for (;;) {
    Traits traits = traits_of(handle);
    if (alignment < traits.alignment) alignment = traits.alignment;
    void *memory = take(handle, traits.pool_size, alignment, size);
    if (memory || traits.fallback == TO_NULL) return memory;
    if (traits.fallback == TO_ABORT)
      fail("an allocator whose fallback is to abort has no room",
           "raise its pool_size, or LIBOMPTARGET_HEAP_SIZE");
    handle = traits.fallback == TO_OTHER ? traits.other : DEFAULT_ALLOCATOR;
  }
}

INLINE void *omp_aligned_alloc(size_t alignment, size_t size, Handle handle) {
  return allocate(handle ? handle : omp_get_default_allocator(), alignment, size);
}

INLINE void *omp_aligned_calloc(size_t alignment, size_t count, size_t each, Handle handle) {
  size_t size;
  if (__builtin_mul_overflow(count, each, &size)) size = SIZE_MAX;
  void *memory = omp_aligned_alloc(alignment, size, handle);
  return memory ? __builtin_memset(memory, 0, size) : NULL;
}

INLINE void *omp_alloc(size_t size, Handle handle) { return omp_aligned_alloc(1, size, handle); }

INLINE void *omp_calloc(size_t count, size_t each, Handle handle) {
  return omp_aligned_calloc(1, count, each, handle);
}

void omp_free(void *memory, Handle handle) {
  if (!memory) return;
  const Header *header = header_of(memory);
  charge(header->allocator, -header->size);
  free((char *)memory - header->offset);
}

void *omp_realloc(void *old, size_t size, Handle handle, Handle old_handle) {
  if (!old) return omp_alloc(size, handle);
  void *memory = allocate(handle ? handle : header_of(old)->allocator, 1, size);
  if (memory) __builtin_memcpy(memory, old, lesser(size, header_of(old)->size));
  if (memory || !size) omp_free(old, old_handle);
  return memory;
}

// What the compiler allocates, it uses unchecked.
INLINE void *__kmpc_aligned_alloc(int32_t id, size_t alignment, size_t size, Handle handle) {
  void *memory = omp_aligned_alloc(alignment, size, handle);
  if (size && !memory)
    fail("an allocator has no room for a variable", "raise LIBOMPTARGET_HEAP_SIZE");
  return memory;
}

INLINE void *__kmpc_alloc(int32_t id, size_t size, Handle handle) {
  return __kmpc_aligned_alloc(id, 1, size, handle);
}

INLINE void __kmpc_free(int32_t id, void *memory, Handle handle) { omp_free(memory, handle); }

INLINE Handle __kmpc_init_allocator(int32_t id, uintptr_t space, int count, const Trait *traits) {
  return omp_init_allocator(space, count, traits);
}

INLINE void __kmpc_destroy_allocator(int32_t id, Handle handle) { omp_destroy_allocator(handle); }
