// What a simulated image and the scheduler in src/backend/cpu share. Such an image is a shared
// object for the host, which src/tools made from a GPU's IR and the stand-ins in device/simulator.
// A change to anything here needs a new SIM_VERSION.
#pragma once

#include <stddef.h>
#include <stdint.h>

enum { SIM_VERSION = 1 };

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
  uintptr_t stack_begin, stack_end; // every thread of a team has its stack at this same address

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

// Where a thread is: a place in each function that it is in, from the kernel inwards. A function's
// places are numbered in the order of its code. Calls deeper than this are not told apart.
enum { SIM_PATH_LENGTH = 14 };

typedef struct {
  uint32_t id[3], lane;
  const uint32_t *team; // its three ids
  const SimGrid *grid;
  char *shared;
  int32_t polls_left;     // until it yields
  uint32_t has_signalled; // an atomic or volatile access has changed memory since it last stopped
  uint32_t depth, path[SIM_PATH_LENGTH];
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
  __attribute__((noreturn)) void (*stop)(SimStop why);
  uint64_t (*clock)(void); // nanoseconds

  // What NVIDIA's driver provides. Each packed argument has its own alignment.
  int (*print)(const char *format, const void *packed);
  void *(*allocate)(size_t size);
  void (*release)(void *memory);
} SimHost;
