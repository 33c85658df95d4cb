#include "runtime/program/services.h"

#include "base/options.h"
#include "base/text.h"
#include "runtime/host_call/server.h"
#include "runtime/memory/pool.h"
#include "runtime/stream/transfer.h"
#include "wire/services.h"

#include <string.h>

static Error *check_version(const Image *image) {
  const uint32_t known = SERVICES_VERSION;
  Bytes version = image_read_symbol(image, SERVICES_VERSION_SYMBOL);
  if (version.size == sizeof known && memcmp(version.data, &known, sizeof known) == 0) return NULL;
  return error_advise(
      error_new(ERROR_UNAVAILABLE, "its device runtime is from another release of Ferry"),
      "link the program again");
}

static Error *create_heap(Device *device, size_t pages_size, size_t bits_size) {
  uintptr_t heap;
  TRY(pool_allocate(device->pool, pages_size + bits_size, &heap));
  Error *error = transfer_fill((Place){device, heap + pages_size}, 0, bits_size, NULL);
  if (error) return error_first(error, pool_free(device->pool, heap));
  device->heap = heap;
  return NULL;
}

static Error *provide_heap(Device *device, Services *services) {
  static Lock lock = LOCK(DEVICE_HEAP);
  HOLD(&lock);
  uint64_t size = options.heap_size ? options.heap_size : usual_heap_size(device->info.memory_size);
  uint64_t pages = divide_up(MIN(size, SIZE_MAX / 4), HEAP_PAGE);
  if (!device->heap)
    TRY(error_advise(error_wrap(create_heap(device, pages * HEAP_PAGE, pages * sizeof(uint64_t)),
                                "cannot have a heap of %s", text_of_bytes(size).chars),
                     "lower LIBOMPTARGET_HEAP_SIZE"));
  services->heap_pages = device->heap;
  services->heap_page_count = pages;
  services->heap_bits = device->heap + pages * HEAP_PAGE;
  return NULL;
}

static Error *provide_mailbox(Program *program, Services *services) {
  Mailbox *mailbox;
  TRY(mailbox_create(program->device, &mailbox));
  Error *error = host_call_server_add(mailbox);
  if (error) return error_first(error, mailbox_destroy(mailbox));
  program->mailbox = mailbox;
  services->mailbox = (uintptr_t)mailbox->slots;
  return NULL;
}

// The device runtime's debug messages do not mark an image, since they are mostly dead code.
Error *services_provide(Program *program) {
  const Image *image = program->image;
  bool uses_heap = image_find_symbol(image, HEAP_MARK);
  bool debugs = options.device_debug || options.all_device_debug;
  bool uses_mailbox = image_find_symbol(image, MAILBOX_MARK) ||
                      (debugs && image_find_symbol(image, SERVICES_SYMBOL));
  if (!uses_heap && !uses_mailbox) return NULL;
  Services services = {0};
  TRY(check_version(image));
  if (uses_heap) TRY(provide_heap(program->device, &services));
  if (uses_mailbox) TRY(provide_mailbox(program, &services));
  return program_write_global(program, SERVICES_SYMBOL, &services, sizeof services);
}

Error *services_withdraw(Program *program) {
  Mailbox *mailbox = program->mailbox;
  if (!mailbox) return NULL;
  program->mailbox = NULL;
  host_call_server_remove(mailbox);
  return mailbox_destroy(mailbox);
}
