#include "openmp/queueing/suspects.h"

#include "runtime/program/fault.h"

// A mark crosses the bus, so a kernel writes none if the one before it was the same.
static bool needs_mark(const Suspects *suspects, const TargetKernel *kernel) {
  return suspects->latest && suspects->latest != kernel &&
         !fault_names_kernel(kernel->kernel.device);
}

bool suspects_admit(Suspects *suspects, const TargetKernel *kernel) {
  if (!needs_mark(suspects, kernel)) return true;
  if (!suspects->mark_index) suspects->mark_index = fault_claim_mark(kernel->kernel.device);
  return suspects->mark_index;
}

Error *suspects_add(Suspects *suspects, Suspect suspect, unsigned *mark_index) {
  *mark_index = needs_mark(suspects, suspect.kernel) ? suspects->mark_index : 0;
  if (suspects->latest == suspect.kernel) return NULL;
  suspects->latest = suspect.kernel;
  FOR_EACH (known, &suspects->list) {
    if (known->kernel == suspect.kernel) return NULL;
  }
  return VECTOR_PUSH(&suspects->list, suspect);
}

void suspects_clear(Suspects *suspects) {
  if (suspects->list.count > 1 && suspects->mark_index)
    *fault_mark(suspects->latest->kernel.device, suspects->mark_index) = 0;
  suspects->list.count = 0;
  suspects->latest = NULL;
}

static Error *fault_in_any_variant(const TargetKernel *kernel) {
  FOR_EACH (variant, &kernel->variants) TRY(fault_in(&variant->kernel));
  return fault_in(&kernel->kernel);
}

static bool is_culprit(const Suspects *suspects, const TargetKernel *kernel, Error **fault) {
  const Device *device = kernel->kernel.device;
  if (!fault_names_kernel(device))
    return suspects->mark_index &&
           *fault_mark(device, suspects->mark_index) == kernel->reach.start_mark;
  Error *own = fault_in_any_variant(kernel);
  *fault = error_first(own, *fault);
  return own;
}

// The first has written no mark. A kernel that faults at once may not have got its own across the
// bus, and then the one before it is found.
const Suspect *suspects_culprit(const Suspects *suspects, Error **fault) {
  if (suspects->list.count > 1 && !fault_names_kernel(suspects->latest->kernel.device))
    *fault = error_wrap(*fault, "or the kernel that was queued next (FERRY_QUEUE=0 tells which)");
  FOR_EACH (suspect, &suspects->list) {
    if (is_culprit(suspects, suspect->kernel, fault)) return suspect;
  }
  return suspects->list.count ? suspects->list.items : NULL;
}
