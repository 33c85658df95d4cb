#include "device/memory/heap.h"

#include "device/context.h"
#include "device/support/fault.h"

// The holders may themselves be waiting for the threads that have got nothing.
enum { PATIENCE_SECONDS = 2 };

static uint32_t returned; // blocks ever, on the whole device

static _Noreturn void fail_for_room(void) {
  fail("the heap has no room for a task, a variable or a temporary array",
       "raise LIBOMPTARGET_HEAP_SIZE");
}

void *heap_require(size_t size) {
  void *memory = malloc(size);
  if (!memory) fail_for_room();
  return memory;
}

static void await_return(uint32_t seen) {
  uint64_t end = gpu_clock() + PATIENCE_SECONDS * __omp_rtl_device_environment.clock_hertz;
  while (PEEK(&returned) == seen) {
    if (gpu_clock() > end) fail_for_room();
    gpu_pause();
  }
}

OUT_OF_LINE void *__ferry_heap_borrow(size_t size) {
  for (;;) {
    uint32_t seen = PEEK(&returned);
    void *memory = malloc(size);
    if (memory) return memory;
    await_return(seen);
  }
}

OUT_OF_LINE void __ferry_heap_return(void *memory) {
  free(memory);
  __atomic_fetch_add(&returned, 1, __ATOMIC_RELAXED);
}

// A stack of borrowed blocks, for a function's arrays of variable length. Each is known by the
// address after its header, and NULL is the empty stack. One that starts with room in the
// function's frame borrows only what does not fit there.
typedef struct {
  _Alignas(16) void *below;
  size_t depth;
  char *room; // what is left of that
  size_t room_size;
} Header;

INLINE void *__ferry_heap_start_in(Header *frame, size_t size) {
  *frame = (Header){.room = (char *)(frame + 1), size - sizeof *frame};
  return frame + 1;
}

INLINE size_t __ferry_heap_depth(void *top) { return top ? ((Header *)top)[-1].depth : 0; }

INLINE void *__ferry_heap_push(void *top, size_t size) {
  Header last = top ? ((Header *)top)[-1] : (Header){};
  size = (lesser(size, SIZE_MAX / 4) + 2 * sizeof last - 1) / sizeof last * sizeof last;
  size_t taken = size <= last.room_size ? size : 0;
  Header *header = taken ? (Header *)last.room : __ferry_heap_borrow(size);
  // NOLINTNEXTLINE(clang-analyzer-security.ArrayBound): the size is at least a header's
  *header = (Header){top, last.depth + 1, last.room + taken, last.room_size - taken};
  return header + 1;
}

INLINE void *__ferry_heap_pop_to(void *top, size_t depth) {
  while (__ferry_heap_depth(top) > depth) {
    Header *header = (Header *)top - 1;
    top = header->below;
    if (!top || header->room_size == ((Header *)top)[-1].room_size) __ferry_heap_return(header);
  }
  return top;
}
