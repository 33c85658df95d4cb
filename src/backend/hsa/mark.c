#include "backend/hsa/mark.h"

#include "backend/hsa/fault.h"

enum { FAULT_CHECKS_PER_SECOND = 20 };

static Mark *take_idle(Gpu *gpu) {
  HOLD(&gpu->lock);
  Mark *mark = gpu->idle_marks;
  if (mark) gpu->idle_marks = mark->next_idle;
  return mark;
}

Error *mark_create(Gpu *gpu, Mark **created) {
  Mark *mark = take_idle(gpu);
  if (mark) {
    hsa.hsa_signal_store_screlease(mark->signal, 1);
  } else {
    if (!(mark = calloc(1, sizeof *mark))) return error_out_of_host_memory();
    Error *error = HSA(hsa_signal_create, 1, 0, NULL, &mark->signal);
    if (error) {
      free(mark);
      return error;
    }
  }
  mark->gpu = gpu;
  mark->references = 1;
  *created = mark;
  return NULL;
}

Mark *mark_retain(Mark *mark) {
  if (mark) mark->references++;
  return mark;
}

void mark_release(Mark *mark) {
  if (!mark || --mark->references) return;
  HOLD(&mark->gpu->lock);
  mark->next_idle = mark->gpu->idle_marks;
  mark->gpu->idle_marks = mark;
}

bool mark_is_reached(const Mark *mark) { return hsa.hsa_signal_load_scacquire(mark->signal) == 0; }

// A copy that fails makes its signal negative, and what depends on it never starts.
static Error *judge(const Mark *mark, hsa_signal_value_t value, bool *is_reached) {
  if (value < 0)
    fault_note(mark->gpu, error_advise(error_new(ERROR_DEVICE, "a copy failed on the GPU"),
                                       "see the system's log"));
  *is_reached = value < 1 || mark->gpu->fault;
  return fault_check(mark->gpu);
}

Error *mark_query(const Mark *mark, bool *is_reached) {
  *is_reached = true;
  TRY(fault_check(mark->gpu));
  return judge(mark, hsa.hsa_signal_load_scacquire(mark->signal), is_reached);
}

// The library spins for a while before it sleeps.
Error *mark_wait(const Mark *mark) {
  TRY(fault_check(mark->gpu));
  for (bool is_reached = false; !is_reached;) {
    hsa_signal_value_t value =
        hsa.hsa_signal_wait_scacquire(mark->signal, HSA_SIGNAL_CONDITION_LT, 1,
                                      hsa.hertz / FAULT_CHECKS_PER_SECOND, HSA_WAIT_STATE_BLOCKED);
    TRY(judge(mark, value, &is_reached));
  }
  return NULL;
}
