// The tasks of `nowait depend` constructs, which the runtime may join into chains: see
// openmp/queueing/chain.h.
#pragma once

#include "passes/ir.h"

// Has the runtime make and submit each target task that has dependences and nothing else, if its
// entry is among `offloaders`.
void links_redirect(LLVMModuleRef module, const Table *offloaders);
