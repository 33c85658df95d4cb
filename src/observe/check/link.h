// What the checker offers to its probes, which lie outside the library (src/observe/check/probe).
// One of them is linked into users' programs, so any change here or to the shadow's layout needs a
// new version.
#pragma once

#include "base/util.h"
#include "openmp/libomp/libomp.h"

enum { CHECK_LINK_VERSION = 1 };

// What one instrumented executable, library or image needs to pass an access by itself.
typedef struct {
  const uint32_t *pages; // as in shadow.h
  uintptr_t page_mask;
  const uint8_t *leaves;
  // The states that need a closer look, with all bits above them set: so a leaf's number traps too.
  uint32_t page_traps[2]; // for reads, and for writes
  uint64_t byte_traps[2]; // the same states, in each byte
  bool is_device;
} ProbeView;

typedef struct {
  uintptr_t address;
  size_t size;
  const void *caller; // the return address in the program
  bool is_write, is_device;
} Access;

struct MpiCall; // in mpi/call.h

// The ways in which a task comes to know that others have finished.
typedef enum { WAIT_CHILDREN, WAIT_DEPENDENCES, WAIT_GROUP, WAIT_BARRIER, WAIT_JOIN } WaitKind;

typedef struct {
  int32_t count;
  const Dependence *items;
} TaskDependences;

// What an image's hooks call to find races: see wire/race_marks.h. `touch` is for reads and for
// writes, by the logarithm of their size.
enum { RACE_SIZES = 4 };
typedef void RaceHook(uintptr_t address, const void *caller);
typedef struct {
  RaceHook *touch[2][RACE_SIZES];
  void (*touch_range)(uintptr_t address, size_t size, bool is_write, const void *caller);
  void (*atomic)(uintptr_t address, size_t size, uint32_t flags, const void *caller);
  void (*iteration)(uint64_t number);
  void (*variable)(uintptr_t address, size_t size, const char *name, const void *caller);
  void (*reduction)(uint32_t begins);
} RaceLink;

typedef struct {
  // From the constructor and the destructor of an instrumented object, which `view` lies in.
  void (*attach)(ProbeView *view);
  void (*detach)(const ProbeView *view);
  // These two come before the access.
  void (*touch)(const Access *access);
  void (*copy)(const Access *read, uintptr_t to);

  // What a library function has read or written, for a caller that may not be instrumented.
  void (*touch_in_library)(const void *address, size_t size, bool is_write, const void *caller);
  void (*allocated)(void *block, size_t size, const void *caller);
  // Before free or realloc. If it says no, the block is not the allocator's.
  bool (*may_free)(void *block, const void *caller);
  void (*unmapping)(void *pages, size_t size, const void *caller);

  // Around the submission of a task. The first returns what the second takes.
  void *(*submitting)(void *task, bool is_target, const TaskDependences *dependences,
                      const void *caller);
  void (*submitted)(void *region);
  // `dependences` is NULL but for WAIT_DEPENDENCES.
  void (*waited)(WaitKind kind, const TaskDependences *dependences, const void *caller);

  // After `attach`. NULL unless the object is an image whose races are to be found.
  const RaceLink *(*attach_races)(const ProbeView *view, bool is_marked, const char *team_memory,
                                  const char *team_memory_end);

  // Passes the call on, and returns its result.
  int (*call_mpi)(struct MpiCall *call);
} CheckLink;

// Exported by the library. NULL unless the program runs under `ferry check`.
const CheckLink *ferry_check_link(uint32_t version);
