// olMemcpy and olMemFill.
#include "offload_api/implementation.h"
#include "offload_api/queue.h"
#include "runtime/memory/address_table.h"

// Memory that is no allocation, such as a program's variables and mapped data, is taken on trust.
static ol_result_t check_range(const void *start, size_t size) {
  MemoryRange range;
  if (!address_table_overlap(RANGE_ALLOCATED, (uintptr_t)start, 1, &range) ||
      range_holds(&range, (uintptr_t)start, size))
    return OL_SUCCESS;
  return result_new(OL_ERRC_INVALID_SIZE, "%zu bytes at offset %zu run past an allocation of %zu",
                    size, (uintptr_t)start - range.address, range.size);
}

static ol_result_t locate(const void *address, ol_device_handle_t device, size_t size,
                          Place *place) {
  OL_TRY(ol_open(device));
  *place = (Place){ol_is_host(device) ? NULL : device->core, (uintptr_t)address};
  return check_range(address, size);
}

ol_result_t ol_memcpy(ol_queue_handle_t queue, void *to, ol_device_handle_t to_device,
                      const void *from, ol_device_handle_t from_device, size_t size) {
  if (queue) OL_TRY(ol_check_queue(queue));
  REFUSE_IF(queue && ol_is_host(to_device) && ol_is_host(from_device), OL_ERRC_INVALID_ARGUMENT,
            "a copy from the host to the host takes no queue");
  Command command = {COMMAND_COPY, OL_CALL("olMemcpy"), .rows = {.size = size, .count = 1}};
  OL_TRY(locate(to, to_device, size, &command.rows.to));
  OL_TRY(locate(from, from_device, size, &command.rows.from));
  if (!size) return OL_SUCCESS;
  if (!queue) return result_of(transfer_rows(&command.rows, &command.call));
  return ol_submit(queue, NULL, &command);
}

static bool can_reach(const Device *device, const MemoryRange *range) {
  return range->device == device ||
         (range->device->backend == device->backend && range->kind != MEMORY_DEVICE);
}

ol_result_t ol_mem_fill(ol_queue_handle_t queue, void *start, size_t pattern_size,
                        const void *pattern, size_t size) {
  OL_TRY(check_range(start, size));
  MemoryRange range;
  bool is_known = address_table_find((uintptr_t)start, &range);
  REFUSE_IF(!queue && !is_known, OL_ERRC_NOT_FOUND,
            "memory that Ferry does not know needs a queue, to tell its device");
  if (queue) OL_TRY(ol_check_queue(queue));
  Device *device = queue ? queue_device(ol_queue(queue)) : range.device;
  REFUSE_IF(is_known && !can_reach(device, &range), OL_ERRC_INVALID_DEVICE,
            "the memory is on another device than the queue");
  return ol_submit(queue, device,
                   &(Command){COMMAND_FILL,
                              OL_CALL("olMemFill"),
                              {pattern, size ? pattern_size : 0},
                              .rows = {{device, (uintptr_t)start}, .size = size, .count = 1}});
}
