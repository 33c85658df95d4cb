// Text from device code.
#include "device/primitives.h"

// What clang 19 makes of printf.
INLINE int __llvm_omp_vprintf(const char *format, void *arguments, uint32_t size) {
  return gpu_print(format, arguments);
}
