#include "openmp/fault.h"

#include "symbols/source.h"

#include <string.h>

Error *fault_provide_record(Target *target, uint64_t *address) {
  const Device *device = target->device;
  if (!target->fault) {
    uintptr_t record;
    TRY(device->backend->allocate(device->handle, MEMORY_HOST, sizeof(FaultRecord), &record));
    target->fault = memset((void *)record, 0, sizeof(FaultRecord));
  }
  *address = (uintptr_t)target->fault;
  return NULL;
}

// A kernel that has gone astray may have written anything.
#define TERMINATE(text) ((text)[sizeof(text) - 1] = '\0')

Error *fault_explain(const Target *target, Error *error) {
  const FaultRecord *written = target->fault;
  if (!error || error_kind(error) != ERROR_DEVICE || !written || !written->is_written) return error;
  FaultRecord fault = *written;
  TERMINATE(fault.cause);
  TERMINATE(fault.detail);
  TERMINATE(fault.place);
  TERMINATE(fault.remedy);
  error_free(error);
  Text at = fault.line ? text_format(" at %s:%u", fault.place, fault.line) : source_at(fault.place);
  error = error_new(ERROR_DEVICE, "team %u, thread %u: %s%s%s%s", fault.team, fault.thread,
                    fault.cause, at.chars, *fault.detail ? ": " : "", fault.detail);
  return *fault.remedy ? error_advise(error, "%s", fault.remedy) : error;
}
