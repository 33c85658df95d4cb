// See wire/copy_kernel.h.
#include "device/primitives.h"
#include "wire/copy_kernel.h"

__attribute__((nvptx_kernel, used, retain, visibility("protected"))) void
__ferry_courier(char *to, const char *from, uint64_t size) {
  uint32_t byte = gpu_block_id(0) * COPY_KERNEL_TEAM_SIZE + gpu_thread_id(0);
  if (byte < size) to[byte] = from[byte];
}
