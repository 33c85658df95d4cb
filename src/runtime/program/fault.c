#include "runtime/program/fault.h"

#include "symbols/source.h"
#include "wire/queueing.h"

#include <string.h>

// One allocation of page-locked memory.
typedef struct {
  FaultRecord record;
  uint32_t marks[START_MARK_COUNT];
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

Error *fault_provide_marks(Device *device, uint64_t *address) {
  TRY(fault_provide_record(device, address));
  *address += offsetof(Evidence, marks);
  return NULL;
}

unsigned fault_claim_mark(Device *device) {
  if (!device->fault || device->claimed_marks >= START_MARK_COUNT) return 0;
  unsigned index = ++device->claimed_marks;
  return index < START_MARK_COUNT ? index : 0;
}

volatile uint32_t *fault_mark(const Device *device, unsigned index) {
  return &((Evidence *)device->fault)->marks[index];
}
