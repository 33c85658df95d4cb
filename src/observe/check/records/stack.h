// The calling thread's stack. Nothing announces the end of a local variable, so the checker knows
// its function's frame by the return address in it.
#pragma once

#include "observe/check/records/shadow.h"

// All zero stands for storage that is not on the stack.
typedef struct {
  const uintptr_t *slot;
  uintptr_t return_address;
} Frame;

MUST_USE Error *stack_start(void);
// A kernel's frames lie below its launcher's, so those above are STATE_HOST only while it runs.
// `frame` is the lowest address to mark. Marks nest, and the outermost counts.
void stack_mark_as_host(const void *frame);
void stack_unmark(void);
// Whether any thread's stack has been marked near these bytes.
bool stack_may_hold(Extent extent);
Frame stack_frame_holding(uintptr_t address);

// The frame's stack must still exist, as it does when the program uses an address in it.
static inline bool frame_has_ended(Frame frame) {
  return frame.slot && *frame.slot != frame.return_address;
}
