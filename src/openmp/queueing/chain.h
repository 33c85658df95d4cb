// Chains of `nowait depend` constructs. libomp would start each only when the one before had
// finished. So those that repeat a cycle of dependences, with only plain computation between them,
// become the links of one task, which queues them as a run. A task that depends on a link then
// waits for at most one more cycle.
//
// Each thread builds its own chain, while one of libomp's runs it.
#pragma once

#include "base/error.h"
#include "openmp/libomp/tasks.h"

// The arguments of __kmpc_omp_target_task_alloc.
typedef struct {
  const Ident *ident;
  int32_t thread, flags;
  size_t task_size, shareds_size;
  HostTaskEntry *entry;
  int64_t device;
} TaskRequest;

// `fail` ends the program. It gets the errors of a chain's task, which has no caller to take them.
void chain_start(void (*fail)(Error *));

// What the program fills in as it would libomp's task, and then gives to the second function.
MUST_USE Error *chain_make_link(const TaskRequest *request, HostTask **task);
bool chain_is_link(const HostTask *task);
void chain_add(HostTask *task, Dependences dependences);
// No further link joins those that this thread has added.
void chain_end(void);

// Whether this thread is running a link.
bool chain_is_running(void);
// Whether another will follow that one. If not, none can from now on.
bool chain_goes_on(void);
