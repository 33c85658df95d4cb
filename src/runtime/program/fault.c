#include "runtime/program/fault.h"

#include "symbols/source.h"

#include <string.h>

enum { MOST_MARKS = 256 };

// One allocation of page-locked memory.
typedef struct {
  FaultRecord record;
  uint32_t marks[MOST_MARKS];
} Evidence;

Error *fault_provide_record(Device *device, uint64_t *address) {
  HOLD(&device->lock);
  if (!device->fault) {
    uintptr_t record;
    TRY(device->backend->allocate(device->handle, MEMORY_HOST, sizeof(Evidence), &record));
    device->fault = memset((void *)record, 0, sizeof(Evidence));
  }
  *address = (uintptr_t)device->fault;
  return NULL;
}

// A kernel that has gone astray may have written anything.
#define TERMINATE(text) ((text)[sizeof(text) - 1] = '\0')

Error *fault_explain(const Device *device, Error *error) {
  const FaultRecord *written = device->fault;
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
  bool is_assertion = strcmp(fault.cause, CAUSE_OF_ASSERTION) == 0;
  error = error_mark_fault(error, is_assertion ? FAULT_ASSERTION : FAULT_OTHER);
  return *fault.remedy ? error_advise(error, "%s", fault.remedy) : error;
}

bool fault_names_kernel(const Device *device) { return device->backend->fault_in; }

Error *fault_in(const Kernel *kernel) {
  const Device *device = kernel->device;
  return device->backend->fault_in(device->handle, kernel->handle);
}

volatile uint32_t *fault_claim_mark(Device *device) {
  uint64_t evidence;
  if (device->claimed_marks >= MOST_MARKS) return NULL;
  Error *error = fault_provide_record(device, &evidence);
  error_free(error);
  if (error) return NULL;
  unsigned index = device->claimed_marks++;
  return index < MOST_MARKS ? &((Evidence *)evidence)->marks[index] : NULL;
}
