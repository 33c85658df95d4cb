// What the checker offers to its probes, which lie outside the library (src/observe/check/probe).
// One of them is linked into users' programs, so any change here or to the shadow's layout needs a
// new version.
#pragma once

#include "base/util.h"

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

// The ways in which a task comes to know that others have finished.
typedef enum { WAIT_CHILDREN, WAIT_DEPENDENCES, WAIT_GROUP, WAIT_BARRIER, WAIT_JOIN } WaitKind;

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
  void *(*submitting)(void *task, bool is_target, bool has_dependences, const void *caller);
  void (*submitted)(void *region);
  void (*waited)(WaitKind kind, const void *caller);
} CheckLink;

// Exported by the library. NULL unless the program runs under `ferry check`.
const CheckLink *ferry_check_link(uint32_t version);
