// Scalars with no map clause, of which a kernel gets only copies. Once it has changed one, the
// host's variable is LOST until the host sets it. Thread-safe; these take the records' lock.
#pragma once

#include "observe/check/records/ledger.h"

// An argument of the construct that is being read.
typedef struct {
  uint64_t construct_id;
  uint32_t parameter;
  const char *variable; // encoded; may be NULL
  uintptr_t host;
  size_t size;
  const void *value; // the one that the kernel gets
  bool is_by_address;
} ScalarArgument;

void scalars_note_argument(const ScalarArgument *argument);
// For EVENT_LAUNCH and EVENT_LAUNCH_QUEUED, while the launcher's stack is marked as the host's.
void scalars_start_kernel(const Event *event);
void scalars_end_kernel(const Event *event);
void scalars_end_construct(uint64_t construct_id);

// As in wire/check_hooks.h.
void scalars_note_use(const char *kernel, uint32_t parameter);
void scalars_note_change(const char *kernel, uint32_t parameter);

// Whether the host's bytes miss a kernel's change to its own copy of them.
bool scalars_is_lost(Extent on_host);
// A local variable has ended, and nothing misses its value.
void scalars_forget(Extent on_host);
