// Holds a dispatch to its code object. The back end goes by the metadata's names. So that the two
// cannot share a mistake, this goes by the kernel's descriptor and by the ABI's fixed layout.
#include "base/hash.h"
#include "double.h"

#include <inttypes.h>

typedef struct {
  uint32_t group_size, private_size, arguments_size;
} Descriptor;

// What follows a kernel's own arguments, in code objects of version 5 and 6.
typedef struct {
  uint32_t whole_groups[3];
  uint16_t group_size[3], remainder[3];
  uint8_t reserved[16];
  uint64_t global_offset[3];
  uint16_t dimensions;
  uint64_t buffers[6]; // for printf, host calls and the like
  uint32_t dynamic_group_size;
} Implicit;
_Static_assert(offsetof(Implicit, dimensions) == 64 &&
                   offsetof(Implicit, dynamic_group_size) == 120,
               "the ABI's layout");

static unsigned dimensions_of(const hsa_kernel_dispatch_packet_t *packet) {
  insist(packet->setup >= 1 && packet->setup <= 3, "a grid has 1 to 3 dimensions");
  return packet->setup;
}

static void check_sizes(const hsa_kernel_dispatch_packet_t *packet, const AmdKernel *kernel,
                        const Descriptor *descriptor) {
  uint64_t threads =
      (uint64_t)packet->workgroup_size_x * packet->workgroup_size_y * packet->workgroup_size_z;
  insist(threads - 1 < kernel->max_team_size, "a group must be of a size that the kernel allows");
  insist(packet->group_segment_size >= descriptor->group_size &&
             packet->group_segment_size <= GROUP_MEMORY_SIZE,
         "group memory must cover the kernel's own, and exist");
  insist(packet->private_segment_size >= descriptor->private_size + kernel->uses_dynamic_stack,
         "private memory must cover the kernel's own, and a stack if it has one");
  insist(!packet->reserved0 && !packet->reserved2, "reserved fields must be zero");
}

static void check_implicit(const hsa_kernel_dispatch_packet_t *packet, const AmdKernel *kernel,
                           const char *block, const Descriptor *descriptor) {
  const uint32_t grid[] = {packet->grid_size_x, packet->grid_size_y, packet->grid_size_z};
  const uint16_t group[] = {packet->workgroup_size_x, packet->workgroup_size_y,
                            packet->workgroup_size_z};
  size_t start = align_up(kernel->explicit_size, 8);
  Implicit expected;
  memset(&expected, 0, sizeof expected);
  expected.dimensions = (uint16_t)dimensions_of(packet);
  for (unsigned d = 0; d < 3; d++) {
    insist(grid[d] && grid[d] % group[d] == 0, "clang's kernels need whole groups");
    insist(d < expected.dimensions || grid[d] == 1, "a dimension that is not used must be 1");
    expected.whole_groups[d] = grid[d] / group[d];
    expected.group_size[d] = group[d];
  }
  FOR_EACH (argument, &kernel->arguments) {
    if (argument->offset == start + offsetof(Implicit, dynamic_group_size))
      expected.dynamic_group_size = packet->group_segment_size - descriptor->group_size;
  }
  insist(descriptor->arguments_size <= start ||
             memcmp(block + start, &expected,
                    MIN(descriptor->arguments_size - start, sizeof expected)) == 0,
         "the implicit arguments must agree with the packet");
}

static uint64_t value_of(const char *block, const AmdArgument *argument) {
  uint64_t value = 0;
  memcpy(&value, block + argument->offset, MIN(argument->size, sizeof value));
  return value;
}

static void log_dispatch(const hsa_kernel_dispatch_packet_t *packet, const AmdKernel *kernel,
                         const char *block, const Descriptor *descriptor) {
  LOG("dispatch %.*s: %u x %u x %u in groups of %u x %u x %u, %u shared, %u private:",
      (int)kernel->name.size, kernel->name.data, packet->grid_size_x, packet->grid_size_y,
      packet->grid_size_z, packet->workgroup_size_x, packet->workgroup_size_y,
      packet->workgroup_size_z, packet->group_segment_size - descriptor->group_size,
      packet->private_segment_size);
  for (size_t i = 0; i < kernel->explicit_count; i++) {
    uint64_t value = value_of(block, &kernel->arguments.items[i]);
    LOG(is_device_address(value) ? " device" : " %" PRIu64, value);
  }
  LOG("\n");
}

void check_dispatch(unsigned agent, const hsa_kernel_dispatch_packet_t *packet) {
  const AmdKernel *kernel = kernel_at(agent, packet->kernel_object);
  const Descriptor *descriptor = (Descriptor *)reach(agent, packet->kernel_object, 64);
  uintptr_t arguments = (uintptr_t)packet->kernarg_address;
  insist(holds_kernel_arguments(arguments) && arguments % MAX(kernel->block_alignment, 16) == 0,
         "arguments must be aligned, in memory from the pool for them");
  const char *block = reach(agent, arguments, descriptor->arguments_size);
  check_sizes(packet, kernel, descriptor);
  check_implicit(packet, kernel, block, descriptor);
  log_dispatch(packet, kernel, block, descriptor);
}

uint64_t dispatch_fingerprint(unsigned agent, const hsa_kernel_dispatch_packet_t *packet) {
  const AmdKernel *kernel = kernel_at(agent, packet->kernel_object);
  return hash_bytes(0, reach(agent, (uintptr_t)packet->kernarg_address, kernel->block_size),
                    kernel->block_size);
}
