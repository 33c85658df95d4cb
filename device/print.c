// Text from device code.
#include "device/context.h"

// What clang 19 makes of printf.
INLINE int __llvm_omp_vprintf(const char *format, void *arguments, uint32_t size) {
  return gpu_print(format, arguments);
}

_Noreturn void fail(const char *message) {
  struct {
    uint32_t team, thread;
    const char *message;
  } arguments = {gpu_block_id(0), gpu_thread_id(0), message};
  gpu_print("ferry: error: team %u, thread %u: %s.\n", &arguments);
  gpu_trap();
}
