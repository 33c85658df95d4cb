// What differs between the releases of flang, of which a plugin serves one. Other code uses these
// names, and never compares release numbers.
#pragma once

#include <llvm/Config/llvm-config.h>

#if LLVM_VERSION_MAJOR == 22
#define BY_RELEASE(in_22, in_23) in_22
#elif LLVM_VERSION_MAJOR == 23
#define BY_RELEASE(in_22, in_23) in_23
#else
#error "this table has no column for this release of flang"
#endif

// The groups of operands of the constructs. STANDALONE is target update, enter data and exit data.
enum {
  DATA_DEVICE = 0,
  DATA_IF = 1,
  DATA_MAPS = 2,
  DATA_USE_ADDRESSES = BY_RELEASE(3, 4),
  DATA_USE_POINTERS = BY_RELEASE(4, 5),
  STANDALONE_IF = BY_RELEASE(2, 3),
  STANDALONE_MAPS = BY_RELEASE(3, 4),
  TARGET_HAS_ADDRESSES = BY_RELEASE(4, 6),
  TARGET_HOST_VALUES = BY_RELEASE(5, 7),
  TARGET_IN_REDUCTIONS = BY_RELEASE(7, 9),
  TARGET_IS_POINTERS = BY_RELEASE(8, 10),
  TARGET_MAPS = BY_RELEASE(9, 11),
  TARGET_PRIVATES = BY_RELEASE(10, 13),
  TASK_DEPENDENCES = BY_RELEASE(2, 4),
  TEAMS_REDUCTIONS = BY_RELEASE(6, 7),
};

// The operation that has a `taskloop`'s clauses, and the one that holds its loop.
#define TASKLOOP_CLAUSES BY_RELEASE("omp.taskloop", "omp.taskloop.context")
#define TASKLOOP_HOLDER BY_RELEASE("omp.taskloop", "omp.taskloop.wrapper")

// What the builder calls to reduce among a GPU's teams.
#define CALL_FOR_TEAMS                                                                             \
  BY_RELEASE("__kmpc_nvptx_teams_reduce_nowait_v2", "__kmpc_gpu_xteam_reduce_nowait")

// The member of an ArrayElement in the parse tree.
#define PARSED_SUBSCRIPTS BY_RELEASE(subscripts, Subscripts())

enum {
  // An item of its own sets the address in a descriptor: see maps/attachments.h.
  HAS_ATTACHMENTS = BY_RELEASE(false, true),
  // The mappers that flang makes leave out pointers, and no `enter data` or `exit data` gets one.
  HAS_SPARING_MAPPERS = BY_RELEASE(false, true),
  // See builder/late_passes.h.
  HAS_LATE_PASSES = BY_RELEASE(false, true),
  // The lowering tells the translation which constructs are combined. Otherwise each guesses.
  MARKS_COMBINED_CONSTRUCTS = BY_RELEASE(false, true),
};
