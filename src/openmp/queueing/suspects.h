// The kernels that have been queued on one stream since it was last idle, and which of them a fault
// belongs to. It is used by the thread that has the stream.
#pragma once

#include "openmp/target_program.h"

typedef struct {
  const TargetKernel *kernel;
  const char *site;
} Suspect;

// All zero is empty.
typedef struct {
  VECTOR(Suspect) list; // each kernel once
  const TargetKernel *latest;
  volatile uint32_t *mark; // see wire/queueing.h; NULL until it needs one
} Suspects;

// Whether a fault could be told to be that of `kernel`, which has a reach, if it were queued next.
bool suspects_admit(Suspects *suspects, const TargetKernel *kernel);
// *mark is where the kernel must write its start mark, or 0.
MUST_USE Error *suspects_add(Suspects *suspects, Suspect suspect, uintptr_t *mark);
// The stream is idle.
void suspects_clear(Suspects *suspects);
// NULL if there is no suspect. *fault is the stream's, and loses the culprit's name if it has that.
const Suspect *suspects_culprit(const Suspects *suspects, Error **fault);
