#include "device/support/debug.h"

#include "device/libc/print.h"

// The compiler defines it in each source file, except under -nogpulib.
OVERRIDABLE const uint32_t __omp_rtl_debug_kind = 0;

__attribute__((noinline, cold)) void debug_say(const char *first, const char *second) {
  struct {
    uint32_t team, thread;
    const char *first, *second;
  } arguments = {flat_block_id(), flat_thread_id(), first, second};
  print_debug_message("ferry: team %u, thread %u: %s%s\n", &arguments);
}
