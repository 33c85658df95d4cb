#include "runtime/host_call/kernel_exit.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

atomic_bool kernel_is_exiting;
static _Thread_local bool is_in_charge;
static int exit_status;

void kernel_exit_begin(int status) {
  is_in_charge = !atomic_exchange(&kernel_is_exiting, true);
  if (!is_in_charge) kernel_exit_finish();
  exit_status = status;
}

_Noreturn void kernel_exit(int status, bool runs_handlers) {
  kernel_exit_begin(status);
  if (runs_handlers) exit(status);
  kernel_exit_finish();
}

// fflush would wait for a stream that another thread is reading.
_Noreturn void kernel_exit_finish(void) {
  while (!is_in_charge) pause();
  fcloseall();
  _exit(exit_status);
}
