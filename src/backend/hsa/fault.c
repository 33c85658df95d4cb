#include "backend/hsa/fault.h"

#include <inttypes.h>

void fault_note(Gpu *gpu, Error *fault) {
  Error *none = NULL;
  fault = error_mark_fault(fault, FAULT_OTHER);
  if (!atomic_compare_exchange_strong(&gpu->fault, &none, fault)) error_free(fault);
}

void fault_note_for_queue(hsa_status_t status, hsa_queue_t *queue, void *gpu) {
  Error *fault = hsa_error(status, "its dispatch");
  if (status == HSA_STATUS_ERROR_OUT_OF_RESOURCES)
    fault = error_advise(fault, "leave memory for the threads' stacks, or lower "
                                "LIBOMPTARGET_STACK_SIZE");
  fault_note(gpu, error_reclassify(fault, ERROR_DEVICE));
}

static Error *describe(const hsa_amd_gpu_memory_fault_info_t *fault) {
  uint32_t reasons = fault->fault_reason_mask;
  bool is_ecc = reasons & (HSA_AMD_MEMORY_FAULT_DRAMECC | HSA_AMD_MEMORY_FAULT_SRAMECC);
  if (is_ecc || (reasons & HSA_AMD_MEMORY_FAULT_HANG))
    return error_advise(error_new(ERROR_DEVICE, "%s",
                                  is_ecc ? "the GPU's memory has an uncorrectable error"
                                         : "the GPU hung, and was reset"),
                        "see the system's log");
  const char *deed = reasons & HSA_AMD_MEMORY_FAULT_READ_ONLY ? "wrote to read-only memory"
                     : reasons & HSA_AMD_MEMORY_FAULT_NX
                         ? "jumped to memory that is not code"
                         : "touched memory that the GPU does not have";
  return error_advise(
      error_new(ERROR_DEVICE, "it %s, near 0x%" PRIx64, deed, fault->virtual_address),
      "check that all it reads and writes is mapped, and that its indices stay in range; "
      "for deep recursion raise LIBOMPTARGET_STACK_SIZE");
}

// Success keeps the library from aborting. So a fault that can only be another library's, such as
// HIP's, is left to it.
static hsa_status_t note_event(const hsa_amd_event_t *event, void *unused) {
  if (event->event_type != HSA_AMD_GPU_MEMORY_FAULT_EVENT) return HSA_STATUS_ERROR;
  Gpu *gpu = gpu_of_agent(event->memory_fault.agent);
  if (!gpu || !gpu->busy_streams) return HSA_STATUS_ERROR;
  fault_note(gpu, error_mark_fault(describe(&event->memory_fault), FAULT_ADDRESS));
  return HSA_STATUS_SUCCESS;
}

// It may fail if another library came first. Then the HSA library reports faults, and aborts.
static void register_handler(void) { hsa.hsa_amd_register_system_event_handler(note_event, NULL); }

void fault_watch_memory(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, register_handler);
}

Error *fault_check(Gpu *gpu) {
  if (UNLIKELY(hsa.is_forked))
    return error_advise(error_new(ERROR_UNAVAILABLE, "a GPU cannot be used after fork"),
                        "fork before the first use of the GPU, or exec in the child");
  return error_copy(gpu->fault);
}
