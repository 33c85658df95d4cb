// Layouts that the host runtime and the device runtime share. Programs carry their device runtime
// with them, so a field here never moves or changes its meaning.
#pragma once

#include <stddef.h>
#include <stdint.h>

// A kernel's mode is tested by bit, and later releases add further ones. GENERIC alone needs a warp
// for its main thread; with both, each iteration of the kernel's loop goes to a whole team.
enum { MODE_BARE = 0, MODE_GENERIC = 1, MODE_SPMD = 2 };

// What the compiler assumes of a kernel with no thread_limit.
enum { USUAL_TEAM_SIZE = 128 };

// Of device code that calls malloc, on a device with room for it, unless the user has chosen.
enum { USUAL_HEAP_SIZE = 512 << 20 };

// The bytes of stack that an NVIDIA GPU's thread gets beside its kernel's frame, if the depth of
// its calls is unknown. An image that needs more has the number in that symbol.
enum { LEAST_STACK_FOR_CALLS = 4096 };
#define STACK_FOR_CALLS_SYMBOL "__ferry_stack_for_calls"

// How the constant "<kernel>_kernel_environment" starts, which the compilers emit for each GPU
// kernel. The rest differs among releases.
typedef struct {
  uint8_t use_state_machine; // this and the next are for LLVM's device runtime
  uint8_t may_nest;
  uint8_t mode;
  int32_t min_threads, max_threads; // 0 or less: not known when compiled
  int32_t min_teams, max_teams;     // the same; Ferry's passes may bound the default grid
  int32_t reduction_record_size;    // not 0 if the kernel reduces across teams
} KernelEnvironment;
_Static_assert(offsetof(KernelEnvironment, reduction_record_size) == 20, "the compiler's layout");

#define KERNEL_ENVIRONMENT_SUFFIX "_kernel_environment"

// In device memory; the first argument of a kernel that reduces across teams points at it. It
// belongs to one stream, whose kernels run one at a time. Each kernel leaves the counters at zero.
typedef struct {
  uint32_t teams_done;
  uint32_t round;   // used by LLVM's device runtime only
  uint64_t records; // the address of one reduction record for each team
} LaunchEnvironment;
// The records start this far after it, so that Ferry's device runtime need not load their address.
enum { RECORDS_OFFSET = 256 };
_Static_assert(sizeof(LaunchEnvironment) == 16, "LLVM's layout");

// Written by the host when it loads an image. The layout is LLVM's, so that images which carry
// LLVM's device runtime run too.
typedef struct {
  uint32_t debug_bits;
  uint32_t device_count;
  uint32_t device_number;
  uint32_t dynamic_shared_size;
  uint64_t clock_hertz;
  uint64_t indirect_calls; // the address of IndirectCall records, sorted by host address
  uint64_t indirect_call_count;
  uint64_t resident_warps;
} DeviceEnvironment;
_Static_assert(sizeof(DeviceEnvironment) == 48, "LLVM's layout");

#define DEVICE_ENVIRONMENT_SYMBOL "__omp_rtl_device_environment"

typedef struct {
  uint64_t host, device;
} IndirectCall;

enum { DEBUG_ASSERTIONS = 1, DEBUG_CALLS = 2, DEBUG_PROBLEMS = 4 };

// What Ferry's device runtime needs beyond LLVM's layout. It may grow at its end: the host writes
// as much as the image has room for, and 0 means the default.
typedef struct {
  uint64_t fault_record; // the address of a FaultRecord
  uint32_t allows_cancellation;
  uint32_t max_task_priority;
  uint32_t max_teams, teams_thread_limit;
} ExtraEnvironment;

#define EXTRA_ENVIRONMENT_SYMBOL "__ferry_device_environment"
