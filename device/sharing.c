// Stacks in shared memory, which overflow to the heap. The team's level 0 has one to itself, and
// the threads divide another.
#include "device/sharing.h"

#include "device/debug.h"

typedef struct {
  _Alignas(16) char bytes[16];
} Slot;

enum { TEAM_SLOTS = 64, THREAD_SLOTS = 255 };

static Slot SHARED stacks[TEAM_SLOTS + THREAD_SLOTS];
static uint8_t SHARED slots_used[MOST_THREADS];
static void *SHARED team_overflow;

INLINE void sharing_start(void) { slots_used[gpu_thread_id(0)] = 0; }
INLINE bool sharing_is_in_use(void) { return slots_used[gpu_thread_id(0)]; }

static INLINE void take_slots(size_t count) { slots_used[gpu_thread_id(0)] += count; }
static INLINE void return_slots(size_t count) { slots_used[gpu_thread_id(0)] -= count; }

// In an SPMD kernel every thread asks for the team's copy of a lastprivate variable, before the
// loop. They have to get the same one: any may write it, and all copy it out.
static INLINE bool is_asked_by_all(Context context) {
  return is_compiled_spmd(context) && level_of(context) == 0 &&
         !(current_notes() & NOTE_IN_DISTRIBUTE);
}

static INLINE bool uses_team_stack(Context context) {
  if (is_compiled_spmd(context)) return is_asked_by_all(context);
  return level_of(context) == 0 && ((context & CONTEXT_GENERIC) || gpu_thread_id(0) == 0);
}

static INLINE size_t slots_for(size_t size) { return size ? (size - 1) / sizeof(Slot) + 1 : 1; }

static INLINE void *from_heap(size_t size) {
  debug_problem("a task, or a variable that threads share, goes to the heap, which is slow");
  return heap_require(size);
}

// It takes one slot as well, so that parallel regions know that the team shares something.
static INLINE void *from_heap_for_all(size_t size) {
  take_slots(1);
  gpu_sync_block();
  if (gpu_thread_id(0) == 0) team_overflow = from_heap(size);
  gpu_sync_block();
  return team_overflow;
}

INLINE void *sharing_push(size_t size) {
  Context context = current_context();
  size_t used = slots_used[gpu_thread_id(0)], first = 0, room = TEAM_SLOTS;
  if (!uses_team_stack(context)) {
    room = THREAD_SLOTS / gpu_block_size(0);
    first = TEAM_SLOTS + gpu_thread_id(0) * room;
  }
  if (used + slots_for(size) > room)
    return is_asked_by_all(context) ? from_heap_for_all(size) : from_heap(size);
  take_slots(slots_for(size));
  return (Slot *)stacks + first + used;
}

INLINE void sharing_pop(void *memory, size_t size) {
  Context context = current_context();
  if ((uintptr_t)memory - (uintptr_t)(Slot *)stacks < sizeof stacks) {
    return_slots(slots_for(size));
  } else if (is_asked_by_all(context)) {
    return_slots(1);
    gpu_sync_block();
    if (gpu_thread_id(0) == 0) free(memory);
  } else {
    free(memory);
  }
}

INLINE void *__kmpc_alloc_shared(size_t size) { return sharing_push(size); }
INLINE void __kmpc_free_shared(void *memory, size_t size) { sharing_pop(memory, size); }

void *heap_require(size_t size) {
  void *memory = malloc(size);
  if (!memory)
    fail("the heap has no room for a task, or for a variable that threads share",
         "raise LIBOMPTARGET_HEAP_SIZE");
  return memory;
}
