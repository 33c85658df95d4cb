// olMemcpy and olMemFill.
#include "offload_api/implementation.h"
#include "offload_api/memory.h"
#include "offload_api/queue.h"

// Memory from elsewhere, such as a program's variables and OpenMP's, is taken on trust.
static ol_result_t check_range(const void *start, size_t size) {
  OlAllocation allocation;
  if (!ol_find_allocation((uintptr_t)start, &allocation)) return OL_SUCCESS;
  size_t offset = (uintptr_t)start - allocation.address;
  if (fits_in(offset, size, allocation.size)) return OL_SUCCESS;
  return result_new(OL_ERRC_INVALID_SIZE, "%zu bytes at offset %zu run past an allocation of %zu",
                    size, offset, allocation.size);
}

static ol_result_t locate(const void *address, ol_device_handle_t device, size_t size,
                          Place *place) {
  OL_TRY(ol_open(device));
  *place = (Place){ol_is_host(device) ? NULL : device->core, (uintptr_t)address};
  return check_range(address, size);
}

static Error *upload(Stream *queue, const Command *command) {
  const Piece piece = {command->copy.to.address, (void *)command->copy.from.address,
                       command->copy.size};
  return stream_copy_unstaged(queue, TO_DEVICE, &piece);
}

static Error *download(Stream *queue, const Command *command) {
  const Piece piece = {command->copy.from.address, (void *)command->copy.to.address,
                       command->copy.size};
  return stream_copy_unstaged(queue, TO_HOST, &piece);
}

static Error *copy_on_device(Stream *queue, const Command *command) {
  return stream_copy_on_device(queue, command->copy.to.address, command->copy.from.address,
                               command->copy.size);
}

static Error *copy_elsewhere(Stream *queue, const Command *command) {
  TRY(stream_drain(queue));
  return transfer(command->copy.to, command->copy.from, command->copy.size);
}

// For a queue on `device`. At most one side is the host.
__attribute__((nonnull)) static void choose_route(const Device *device, Command *command) {
  const Device *to = command->copy.to.device, *from = command->copy.from.device;
  if (to == device && (!from || from->info.host_addressable))
    command->run = upload;
  else if (from == device && (!to || to->info.host_addressable))
    command->run = download;
  else if (to == device && from->backend == device->backend)
    command->run = copy_on_device;
  else
    *command = (Command){copy_elsewhere, .blocks = true, .copy = command->copy};
}

ol_result_t ol_memcpy(ol_queue_handle_t queue, void *to, ol_device_handle_t to_device,
                      const void *from, ol_device_handle_t from_device, size_t size) {
  if (queue) OL_TRY(ol_check_queue(queue));
  REFUSE_IF(queue && ol_is_host(to_device) && ol_is_host(from_device), OL_ERRC_INVALID_ARGUMENT,
            "a copy from the host to the host takes no queue");
  Command command = {.copy.size = size};
  OL_TRY(locate(to, to_device, size, &command.copy.to));
  OL_TRY(locate(from, from_device, size, &command.copy.from));
  if (!size) return OL_SUCCESS;
  if (!queue) return result_of(transfer(command.copy.to, command.copy.from, size));
  choose_route(ol_device_of_queue(queue)->core, &command);
  return ol_submit(queue, &command, NULL);
}

static Error *fill(Stream *queue, const Command *command) {
  return stream_fill_pattern(queue, command->copy.to.address, command->data, command->copy.size);
}

static bool can_reach(const Device *device, const OlAllocation *allocation) {
  const Device *owner = allocation->device->core;
  return owner == device ||
         (owner->backend == device->backend && allocation->kind != MEMORY_DEVICE);
}

ol_result_t ol_mem_fill(ol_queue_handle_t queue, void *start, size_t pattern_size,
                        const void *pattern, size_t size) {
  OL_TRY(check_range(start, size));
  const Command command = {fill, .data = {pattern, size ? pattern_size : 0},
                           .copy = {.to.address = (uintptr_t)start, .size = size}};
  OlAllocation allocation;
  bool is_known = ol_find_allocation((uintptr_t)start, &allocation);
  if (!queue) {
    REFUSE_IF(!is_known, OL_ERRC_NOT_FOUND,
              "memory that is not from olMemAlloc needs a queue, to tell its device");
    return ol_run_now(allocation.device, &command);
  }
  OL_TRY(ol_check_queue(queue));
  REFUSE_IF(is_known && !can_reach(ol_device_of_queue(queue)->core, &allocation),
            OL_ERRC_INVALID_DEVICE, "the memory is on another device than the queue");
  return ol_submit(queue, &command, NULL);
}
