// A jump from one stack to another is what the fortified longjmp is there to refuse.
#undef _FORTIFY_SOURCE

#include "openmp/cpu/stacks.h"

#include "base/vector.h"
#include "openmp/libomp/libomp.h"

#include <pthread.h>
#include <setjmp.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <ucontext.h>

enum {
  // Each stack is two mappings, and Linux allows a process about 65,000.
  MOST_STACKS = 20000,
  GUARD_SIZE = 64 * KIB,
  // The tops of stacks are staggered, or all would compete for the same few lines of the cache.
  STAGGER = 576,
  STAGGERED_STACKS = 112,
};

enum { PAUSED = 1, RETURNED };

// It lies at the top of the stack's own memory.
struct CpuStack {
  jmp_buf caller, start, paused;
  void (*function)(const void *);
  const void *argument;
  void *memory;
  size_t size;
};

typedef VECTOR(CpuStack *) Stacks;

static atomic_size_t stack_count;
static pthread_key_t thread_end;
static _Thread_local Stacks own_stacks;
static _Thread_local CpuStack *newest; // makecontext passes no pointers

// The outermost frame. It changes nothing of its own, so each function can start from it.
static void run_functions(void) {
  CpuStack *volatile stack = newest;
  if (_setjmp(stack->start)) stack->function(stack->argument);
  _longjmp(stack->caller, RETURNED);
}

static void prepare_start(CpuStack *stack) {
  char *bottom = (char *)stack->memory + GUARD_SIZE;
  ucontext_t context;
  getcontext(&context);
  context.uc_stack = (stack_t){bottom, 0, (size_t)((char *)stack - bottom)};
  context.uc_link = NULL;
  makecontext(&context, run_functions, 0);
  newest = stack;
  if (!_setjmp(stack->caller)) setcontext(&context);
}

static CpuStack *map_stack(size_t index) {
  size_t size = GUARD_SIZE + align_up(kmp_get_stacksize_s() + GUARD_SIZE, GUARD_SIZE);
  char *memory =
      mmap(NULL, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
  if (memory == MAP_FAILED) return NULL;
  if (mprotect(memory + GUARD_SIZE, size - GUARD_SIZE, PROT_READ | PROT_WRITE) != 0) {
    munmap(memory, size);
    return NULL;
  }
  madvise(memory, size, MADV_NOHUGEPAGE);
  size_t above = align_up(sizeof(CpuStack), 64) + index % STAGGERED_STACKS * STAGGER;
  CpuStack *stack = (CpuStack *)(memory + size - above);
  stack->memory = memory;
  stack->size = size;
  prepare_start(stack);
  return stack;
}

static void release_own(void *unused) {
  FOR_EACH (stack, &own_stacks) munmap((*stack)->memory, (*stack)->size);
  stack_count -= own_stacks.count;
  VECTOR_FREE(&own_stacks);
}

static void make_key(void) { pthread_key_create(&thread_end, release_own); }

static bool grow(size_t count) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, make_key);
  pthread_setspecific(thread_end, &own_stacks);
  if (stack_count + count - own_stacks.count > MOST_STACKS) return false;
  Error *error = VECTOR_RESERVE(&own_stacks, count - own_stacks.count);
  bool has_room = !error;
  error_free(error);
  for (CpuStack *stack; has_room && own_stacks.count < count; stack_count++) {
    if (!(stack = map_stack(own_stacks.count))) return false;
    VECTOR_PUT(&own_stacks, stack);
  }
  return has_room;
}

CpuStack **cpu_stacks_take(size_t count) {
  if (own_stacks.count >= count || grow(count)) return own_stacks.items;
  release_own(NULL);
  return NULL;
}

const void *cpu_stack_bottom(const CpuStack *stack) { return stack->memory; }

static bool jump_in(CpuStack *stack, jmp_buf registers) {
  switch (_setjmp(stack->caller)) {
  case 0: _longjmp(registers, 1);
  case RETURNED: return true;
  default: return false;
  }
}

bool cpu_stack_start(CpuStack *stack, void (*function)(const void *), const void *argument) {
  stack->function = function;
  stack->argument = argument;
  return jump_in(stack, stack->start);
}

bool cpu_stack_resume(CpuStack *stack) { return jump_in(stack, stack->paused); }

void cpu_stack_pause(CpuStack *stack) {
  if (!_setjmp(stack->paused)) _longjmp(stack->caller, PAUSED);
}
