// What a simulated image and the scheduler in src/backend/sim share. Such an image is a shared
// object for the host, which src/ir made from a GPU's IR and the stand-ins in device/simulator.
// A change to anything here needs a new SIM_VERSION.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { SIM_VERSION = 3 };

#define SIM_IMAGE_SYMBOL "__sim_image"
typedef struct {
  uint32_t version;
  uint32_t lanes;       // of a warp: 32 for NVIDIA's IR, 64 for AMD's
  uint32_t shared_size; // of all the image's shared variables; dynamic shared memory follows them
  uint32_t shared_alignment;
} SimImage;

// The constant "<kernel>.sim".
#define SIM_KERNEL_SUFFIX ".sim"
typedef struct {
  void (*entry)(const void *packed); // the arguments, laid out as the members of a struct
  uint32_t packed_size, parameter_count;
  uint32_t most_threads;            // 0 if the compiler assumed nothing
  uint32_t shared_size, local_size; // of the variables that the kernel can reach
  struct {
    uint32_t offset, size;
  } parameters[];
} SimKernel;

typedef struct {
  uint32_t teams[3], threads[3];
  uint32_t dynamic_shared_size;
  uintptr_t stack_end; // every thread of a team has its stack at this same address

  // AMD's code reads the grid from memory: the start of HSA's dispatch packet, and the hidden
  // arguments of code objects v5 and v6.
  struct {
    uint16_t header, setup, group_size[3], reserved;
    uint32_t grid_size[3], rest[10];
  } packet;
  _Alignas(8) struct {
    uint32_t group_count[3];
    uint16_t group_size[3], rest[119];
  } hidden;
} SimGrid;

// The address spaces, by the numbers that both vendors give them.
typedef enum { SIM_GENERIC, SIM_GLOBAL, SIM_SHARED = 3, SIM_CONSTANT, SIM_STACK } SimSpace;
#define SIM_CONSTANT_SECTION "sim_constants"

// Threads take turns on one stack, and teams on one block of shared memory, so an address does not
// tell whose it is. A pointer to either therefore has its owner's tag added, which makes its top
// byte one of these marks. No address of the host's has the top bit set.
enum { SIM_MARK_SHIFT = 56, SIM_STACK_MARK = 0xa5, SIM_SHARED_MARK = 0xa3 };
#define SIM_TAG_BIT ((uintptr_t)1 << 63)

static inline SimSpace sim_space_of(uintptr_t address) {
  uintptr_t mark = address >> SIM_MARK_SHIFT;
  return mark == SIM_STACK_MARK ? SIM_STACK : mark == SIM_SHARED_MARK ? SIM_SHARED : SIM_GLOBAL;
}

// The device's own memory lies in the host's, at its *place*. Its address is that plus this tag,
// which leads into the operating system's half of all addresses. So the host faults there, and is
// told the address, on processors that ignore a top byte too.
#ifdef __x86_64__
#define SIM_DEVICE_TAG (UINTPTR_MAX << 47)
#else
#define SIM_DEVICE_TAG (UINTPTR_MAX << 48)
#endif

static inline bool sim_is_device_address(uintptr_t address) { return address >= SIM_DEVICE_TAG; }
// Also right for an address that both sides share.
static inline uintptr_t sim_place_of(uintptr_t address) {
  return sim_is_device_address(address) ? address - SIM_DEVICE_TAG : address;
}

typedef enum { SIM_READ, SIM_WRITE, SIM_UPDATE } SimUse; // an update is atomic

// What must hold for an access. It is passed as a uint32_t.
typedef struct {
  uint8_t space, use, alignment;
  bool minds_constants; // it matters whether the address is in SIM_CONSTANT_SECTION
} SimAccess;

// Where a thread is: a place in each function that it is in, from the kernel inwards. A function's
// places are numbered in the order of its code. Calls deeper than this are not told apart.
enum { SIM_PATH_LENGTH = 14 };

typedef struct {
  uint32_t id[3], lane;
  const uint32_t *team; // its three ids
  const SimGrid *grid;
  char *shared;
  uintptr_t stack_tag, shared_tag;
  // A string of its own for each barrier that a warp's lanes must reach together, with its source
  // line. NULL unless the thread is at one.
  const char *aligned_barrier;
  int32_t polls_left;     // until it yields
  uint32_t has_signalled; // an atomic or volatile access has changed memory since it last stopped
  uint32_t depth, path[SIM_PATH_LENGTH];
  int32_t polls_after_sleep; // what polls_left was when the thread last woke
} SimThread;

// What a lane learns from the others that it has met.
typedef struct {
  uint64_t lanes;  // those that took part
  uint64_t ballot; // those whose value was not 0
  uint32_t value;  // of the lane that it asked for, if that one took part
} SimMeeting;

typedef enum { SIM_TRAP, SIM_UNREACHABLE } SimStop;

// The scheduler writes this variable when it loads the image.
#define SIM_HOST_SYMBOL "__sim_host"
typedef struct {
  ptrdiff_t thread_offset; // from the thread pointer to the pointer to the running SimThread
  void (*yield)(void);
  // A `count` of 0 is the whole team.
  void (*barrier)(uint32_t number, uint32_t count);
  // Waits for `lanes`, or if that is 0, for the lanes that come to the same place together.
  const SimMeeting *(*meet)(uint64_t lanes, uint32_t value, uint32_t source_lane);
  // The address without its tag. It ends the kernel if a GPU could not make the access.
  void *(*reach)(const void *address, SimAccess access, bool is_constant, const char *source_line);
  __attribute__((noreturn)) void (*stop)(SimStop why);
  uint64_t (*clock)(void); // nanoseconds

  // What NVIDIA's driver provides. Each packed argument has its own alignment.
  int (*print)(const char *format, const void *packed);
  void *(*allocate)(size_t size);
  void (*release)(void *memory);
} SimHost;
