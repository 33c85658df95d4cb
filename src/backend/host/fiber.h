// Threads of control that take turns on one stack. What a suspended fiber has on it is kept aside,
// so a fiber costs only the bytes that it uses. And as on a GPU, each has its variables at the same
// addresses, where no other can reach them.
//
// A stack and its fibers are used by one host thread at a time, between enter and leave.
#pragma once

#include "base/error.h"

#include <setjmp.h>
#include <signal.h>

// A stack ends at a multiple of this, as NVIDIA's do, and the rest of it is a guard.
enum { FIBER_WINDOW = 16 << 20, FIBER_LARGEST_STACK = FIBER_WINDOW - (1 << 20) };

// All zero is a fiber that has not started.
typedef struct {
  jmp_buf registers;
  char *saved;
  uint32_t size, capacity;
} Fiber;

typedef enum { FIBER_ENDED = 1, FIBER_SUSPENDED, FIBER_ABANDONED, FIBER_FAULTED } FiberOutcome;

// All zero is a stack that has no memory yet.
typedef struct {
  uintptr_t begin, end;
  struct {
    int signal;
    uintptr_t address;
  } fault; // after FIBER_FAULTED

  jmp_buf host, start;
  void (*body)(void *);
  void *argument;
  uintptr_t used_from;
  stack_t signal_stack, host_signal_stack;
} FiberStack;

// Makes the stack the calling thread's, with at least `size` bytes, and catches its fibers' faults.
MUST_USE Error *fiber_stack_enter(FiberStack *stack, size_t size);
void fiber_stack_leave(FiberStack *stack);
static inline bool fiber_stack_overflowed(const FiberStack *stack) {
  return stack->fault.address < stack->begin && stack->fault.address >= stack->end - FIBER_WINDOW;
}

// These run a fiber until it stops. If it is then suspended, fiber_save must come next.
FiberOutcome fiber_start(FiberStack *stack, void (*body)(void *), void *argument);
FiberOutcome fiber_resume(FiberStack *stack, Fiber *fiber);
MUST_USE Error *fiber_save(const FiberStack *stack, Fiber *fiber);
// A hash of all that a saved fiber holds.
uint64_t fiber_fingerprint(const Fiber *fiber);
void fiber_destroy(Fiber *fiber);

// For the running fiber itself.
void fiber_suspend(Fiber *fiber);
_Noreturn void fiber_abandon(void);
