// A kernel's call of exit. The program's exit handlers run while that kernel still holds its
// device, so whatever used a device from then on could wait for ever.
#pragma once

#include <stdatomic.h>
#include <stdbool.h>

extern atomic_bool kernel_is_exiting;

_Noreturn void kernel_exit(int status, bool runs_handlers);
// For a caller that will call exit itself. It returns only on the first thread to come.
void kernel_exit_begin(int status);
// Ends the process if this is the thread that runs the handlers. Any other thread waits for that.
_Noreturn void kernel_exit_finish(void);

// To call before a device is used, or its failure is reported.
static inline void kernel_exit_honour(void) {
  if (__builtin_expect(kernel_is_exiting, false)) kernel_exit_finish();
}
