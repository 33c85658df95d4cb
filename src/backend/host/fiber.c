// A jump from one stack to another is what the fortified longjmp is there to refuse.
#undef _FORTIFY_SOURCE

#include "backend/host/fiber.h"

#include "platform/sanitizer.h"

#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <ucontext.h>
#include <unistd.h>

enum { SIGNAL_STACK_SIZE = 256 * KIB };

// Not NULL while a fiber runs.
static __thread FiberStack *running __attribute__((tls_model("initial-exec")));

// A sanitizer's own version takes both ends of a jump to be on the thread's stack.
static void (*long_jump)(jmp_buf, int) __attribute__((noreturn)) = _longjmp;

static void bypass_sanitizer(void) {
  void *plain = sanitizer_watches_stacks() ? dlsym(RTLD_NEXT, "_longjmp") : NULL;
  if (plain) memcpy((void *)&long_jump, (void *)&plain, sizeof plain);
}

// The jump itself may be what overflows the stack, so `running` stays set until it lands.
static _Noreturn void stop(FiberOutcome outcome) { long_jump(running->host, outcome); }

static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL};
static struct sigaction earlier_actions[NSIG];

static void pass_on(int number, siginfo_t *info, void *context) {
  const struct sigaction *earlier = &earlier_actions[number];
  if (earlier->sa_handler == SIG_DFL || earlier->sa_handler == SIG_IGN) {
    // A fault comes again when the handler returns, but a signal that was sent does not.
    sigaction(number, earlier, NULL);
    if (info->si_code <= 0) raise(number);
  } else if (earlier->sa_flags & SA_SIGINFO) {
    earlier->sa_sigaction(number, info, context);
  } else {
    earlier->sa_handler(number);
  }
}

static void on_fault(int number, siginfo_t *info, void *context) {
  if (!running || info->si_code <= 0) {
    pass_on(number, info, context);
    return;
  }
  running->fault.signal = number;
  running->fault.address = (uintptr_t)info->si_addr;
  stop(FIBER_FAULTED);
}

// The handler blocks nothing, so that jumping out of it leaves the mask as it was.
static void catch_faults(void) {
  const struct sigaction ours = {.sa_sigaction = on_fault,
                                 .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER};
  for (size_t i = 0; i < COUNT_OF(faults); i++)
    sigaction(faults[i], &ours, &earlier_actions[faults[i]]);
}

// The outermost frame of every fiber. It holds nothing, so they can all start from the one.
static void start_fibers(void) {
  if (_setjmp(running->start)) running->body(running->argument);
  stop(FIBER_ENDED);
}

static void prepare_start(FiberStack *stack) {
  ucontext_t context;
  getcontext(&context);
  context.uc_stack = (stack_t){(void *)stack->begin, 0, stack->end - stack->begin};
  makecontext(&context, start_fibers, 0);
  running = stack;
  if (!_setjmp(stack->host)) setcontext(&context);
  running = NULL;
}

static Error *no_memory(void) {
  return error_new(ERROR_OUT_OF_MEMORY, "cannot map a stack: %s", strerror(errno));
}

// Twice a window holds a whole one wherever it lies.
static Error *reserve(FiberStack *stack) {
  char *memory = mmap(NULL, SIGNAL_STACK_SIZE + 2 * FIBER_WINDOW, PROT_NONE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (memory == MAP_FAILED || mprotect(memory, SIGNAL_STACK_SIZE, PROT_READ | PROT_WRITE) != 0)
    return no_memory();
  stack->signal_stack = (stack_t){memory, 0, SIGNAL_STACK_SIZE};
  stack->begin = stack->end =
      align_up((uintptr_t)memory + SIGNAL_STACK_SIZE, FIBER_WINDOW) + FIBER_WINDOW;
  return NULL;
}

static Error *resize(FiberStack *stack, size_t size) {
  uintptr_t begin = stack->end - align_up(MIN(size, FIBER_LARGEST_STACK), (size_t)getpagesize());
  if (begin == stack->begin) return NULL;
  uintptr_t low = MIN(begin, stack->begin), high = MAX(begin, stack->begin);
  if (mprotect((void *)low, high - low, begin == low ? PROT_READ | PROT_WRITE : PROT_NONE) != 0)
    return no_memory();
  bool is_new = stack->begin == stack->end;
  stack->begin = begin;
  if (is_new) prepare_start(stack);
  return NULL;
}

static void prepare_process(void) {
  bypass_sanitizer();
  catch_faults();
}

Error *fiber_stack_enter(FiberStack *stack, size_t size) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, prepare_process);
  if (!stack->end) TRY(reserve(stack));
  TRY(resize(stack, size));
  sigaltstack(&stack->signal_stack, &stack->host_signal_stack);
  return NULL;
}

void fiber_stack_leave(FiberStack *stack) { sigaltstack(&stack->host_signal_stack, NULL); }

static FiberOutcome jump(FiberStack *stack, jmp_buf registers) {
  switch (_setjmp(stack->host)) {
  case 0: long_jump(registers, 1);
  case FIBER_ENDED: return FIBER_ENDED;
  case FIBER_SUSPENDED: return FIBER_SUSPENDED;
  case FIBER_ABANDONED: return FIBER_ABANDONED;
  default: return FIBER_FAULTED;
  }
}

static FiberOutcome switch_to(FiberStack *stack, jmp_buf registers) {
  running = stack;
  FiberOutcome outcome = jump(stack, registers);
  running = NULL;
  return outcome;
}

FiberOutcome fiber_start(FiberStack *stack, void (*body)(void *), void *argument) {
  stack->body = body;
  stack->argument = argument;
  return switch_to(stack, stack->start);
}

FiberOutcome fiber_resume(FiberStack *stack, Fiber *fiber) {
  memcpy((void *)(stack->end - fiber->size), fiber->saved, fiber->size);
  return switch_to(stack, fiber->registers);
}

Error *fiber_save(const FiberStack *stack, Fiber *fiber) {
  fiber->size = (uint32_t)(stack->end - stack->used_from);
  if (fiber->size > fiber->capacity) {
    free(fiber->saved);
    fiber->saved = malloc(fiber->size);
    fiber->capacity = fiber->saved ? fiber->size : 0;
    if (!fiber->saved) return error_out_of_host_memory();
  }
  memcpy(fiber->saved, (const void *)stack->used_from, fiber->size);
  return NULL;
}

static uint64_t mix_in(uint64_t hash, const void *bytes, size_t size) {
  for (size_t at = 0; at + sizeof hash <= size; at += sizeof hash) {
    uint64_t word;
    memcpy(&word, (const char *)bytes + at, sizeof word);
    hash = (hash << 7 | hash >> 57) * 3 + word;
  }
  return hash;
}

uint64_t fiber_fingerprint(const Fiber *fiber) {
  return mix_in(mix_in(0, fiber->registers, sizeof fiber->registers), fiber->saved, fiber->size);
}

void fiber_destroy(Fiber *fiber) { free(fiber->saved); }

// Its frame lies below all that its caller has on the stack.
__attribute__((noinline)) static _Noreturn void stop_suspended(void) {
  running->used_from = (uintptr_t)__builtin_frame_address(0);
  stop(FIBER_SUSPENDED);
}

void fiber_suspend(Fiber *fiber) {
  if (!_setjmp(fiber->registers)) stop_suspended();
}

void fiber_abandon(void) { stop(FIBER_ABANDONED); }
