// What the passes and the device runtime agree on. Both are linked into a program together, so
// nothing here has to stay the same between releases.
#pragma once

// A thread's context says where it stands: its kernel's mode, its level of nesting and the size of
// its team. Only the outermost parallel region can have more than one thread, and then is active.
enum {
  CONTEXT_TEAM_SIZE = 0x3ff,     // of the active region, if it is not the whole block; else 0
  CONTEXT_WHOLE_BLOCK = 1 << 10, // the active region has all of the block's threads
  CONTEXT_CHUNK = 1 << 12,       // the active region is one chunk of a combined loop

  CONTEXT_STATE_MACHINE = 1 << 13, // the block's last warp is kept for the main thread
  CONTEXT_HAS_CONTROLS = 1 << 14,  // the kernel reads or sets control variables

  CONTEXT_LEVEL_SHIFT = 16,
  DEEPEST_LEVEL = 0x7fff,
};

// What is known of a parallel region when it is compiled.
enum {
  REGION_IS_CHUNK = 1 << 0,    // of a combined loop, so it need not wait for the chunk before
  REGION_IS_STRICT = 1 << 1,   // num_threads(strict: ...)
  REGION_TAKES_BLOCK = 1 << 2, // the host sees to it that the block is no larger than it asks for
  REGION_FOLDS_TEAMS = 1 << 3, // it is the last step of a reduction among the teams
};

// The compiler's numbers for schedules.
enum {
  SCHEDULE_STATIC_CHUNKED = 33,
  SCHEDULE_STATIC = 34,
  SCHEDULE_DYNAMIC = 35,
  SCHEDULE_GUIDED = 36,
  SCHEDULE_RUNTIME = 37,
  SCHEDULE_STATIC_CHUNKED_SIMD = 45,
  SCHEDULE_GUIDED_SIMD = 46,
  SCHEDULE_RUNTIME_SIMD = 47,
  SCHEDULE_FIRST_ORDERED = 65, // and so on, in the same order
  SCHEDULE_DISTRIBUTE_CHUNKED = 91,
  SCHEDULE_DISTRIBUTE = 92,
  SCHEDULE_MODIFIERS = 3 << 29,
};

// Ferry's own schedules of `distribute`, beside the compiler's.
enum {
  SCHEDULE_DISTRIBUTE_RUNS = 200,    // each team gets one run of whole chunks
  SCHEDULE_DISTRIBUTE_THREADS = 201, // each thread of the grid gets single iterations in turn
};

// The bytes of a reduction that go from each warp to the first between two barriers.
enum { GATHERED_AT_ONCE = 32 };

// The front end's plugin starts a loop's stride at this, which the runtime then overwrites, if it
// has given the iterations of a `teams loop` to the threads.
enum { STRIDE_OF_TEAMS_LOOP = 0x7ea3 };

// A kernel that reaches this variable reads or sets control variables.
#define MAIN_CONTROLS_SYMBOL "__ferry_main_controls"

// A kernel that reaches a shared array whose name starts so sets each thread's element to zero.
#define ZEROED_PREFIX "__ferry_zeroed_"

// Questions that the link answers, and that a variant of the kernel (wire/variants.h) may answer
// with yes. Whether the grid has a thread for each of so many iterations:
#define GRID_COVERS "__ferry_grid_covers"
// The same of the combined loop that asks it, at the start of each iteration.
#define IS_ONLY_ITERATION "__ferry_is_only_iteration"
// Whether its argument holds, as it does for nearly all launches of a combined loop.
#define USUALLY "__ferry_usually"

// Functions that read and change the calling function's context. The link replaces their calls.
#define GET_CONTEXT "__ferry_context"
#define SET_CONTEXT "__ferry_set_context"
