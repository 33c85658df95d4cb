#include "openmp/queueing/suspects.h"

#include "runtime/program/fault.h"

// A mark crosses the bus, so a kernel writes none if the one before it was the same.
static bool needs_mark(const Suspects *suspects, const TargetKernel *kernel) {
  return suspects->latest && suspects->latest != kernel &&
         !fault_names_kernel(kernel->kernel.device);
}

bool suspects_admit(Suspects *suspects, const TargetKernel *kernel) {
  if (!needs_mark(suspects, kernel)) return true;
  if (!suspects->mark) suspects->mark = fault_claim_mark(kernel->kernel.device);
  return suspects->mark;
}

Error *suspects_add(Suspects *suspects, Suspect suspect, uintptr_t *mark) {
  *mark = needs_mark(suspects, suspect.kernel) ? (uintptr_t)suspects->mark : 0;
  if (suspects->latest == suspect.kernel) return NULL;
  suspects->latest = suspect.kernel;
  FOR_EACH (known, &suspects->list) {
    if (known->kernel == suspect.kernel) return NULL;
  }
  return VECTOR_PUSH(&suspects->list, suspect);
}

void suspects_clear(Suspects *suspects) {
  if (suspects->list.count > 1 && suspects->mark) *suspects->mark = 0;
  suspects->list.count = 0;
  suspects->latest = NULL;
}

static Error *fault_in_any_variant(const TargetKernel *kernel) {
  FOR_EACH (variant, &kernel->variants) TRY(fault_in(&variant->kernel));
  return fault_in(&kernel->kernel);
}

static bool is_culprit(const Suspects *suspects, const TargetKernel *kernel, Error **fault) {
  if (!fault_names_kernel(kernel->kernel.device))
    return suspects->mark && *suspects->mark == kernel->reach.start_mark;
  Error *own = fault_in_any_variant(kernel);
  *fault = error_first(own, *fault);
  return own;
}

// The first has written no mark.
const Suspect *suspects_culprit(const Suspects *suspects, Error **fault) {
  FOR_EACH (suspect, &suspects->list) {
    if (is_culprit(suspects, suspect->kernel, fault)) return suspect;
  }
  return suspects->list.count ? suspects->list.items : NULL;
}
