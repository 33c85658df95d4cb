// Stacks in shared memory, which overflow to the heap. The team's level 0 has one to itself, and
// the threads divide another.
#include "device/memory/sharing.h"

#include "device/memory/heap.h"
#include "device/support/debug.h"

typedef struct {
  _Alignas(16) char bytes[16];
} Slot;

enum { TEAM_SLOTS = 64, THREAD_SLOTS = 255 };

static Slot SHARED stacks[TEAM_SLOTS + THREAD_SLOTS];
uint8_t SHARED ZEROED(slots_used);

static INLINE size_t slots_for(size_t size) { return size ? (size - 1) / sizeof(Slot) + 1 : 1; }

INLINE void *sharing_push(size_t size) {
  size_t used = slots_used[gpu_thread_id(0)], first = 0, room = TEAM_SLOTS;
  if (level_of(current_context()) > 0) {
    room = THREAD_SLOTS / gpu_block_size(0);
    first = TEAM_SLOTS + gpu_thread_id(0) * room;
  }
  if (used + slots_for(size) > room) {
    debug_problem("a task, or a variable that threads share, goes to the heap, which is slow");
    return __ferry_heap_borrow(size);
  }
  slots_used[gpu_thread_id(0)] += slots_for(size);
  return (Slot *)stacks + first + used;
}

INLINE void sharing_pop(void *memory, size_t size) {
  if ((uintptr_t)memory - (uintptr_t)(Slot *)stacks < sizeof stacks)
    slots_used[gpu_thread_id(0)] -= slots_for(size);
  else
    __ferry_heap_return(memory);
}

INLINE void *__kmpc_alloc_shared(size_t size) { return sharing_push(size); }
INLINE void __kmpc_free_shared(void *memory, size_t size) { sharing_pop(memory, size); }
