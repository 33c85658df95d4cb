#include "backend/sim/copy.h"

#include "backend/sim/addresses.h"
#include "backend/sim/stream.h"
#include "wire/simulator.h"

#include <inttypes.h>
#include <string.h>

typedef struct {
  SimCommand command;
  Rows rows;
  Direction direction;
  uint8_t byte; // of a fill
} Copy;

static Error *run_copy(SimCommand *command) {
  const Copy *copy = CONTAINER_OF(command, Copy, command);
  rows_copy_on_host(&copy->rows, copy->direction);
  return NULL;
}

// The two ranges may overlap.
static Error *run_move(SimCommand *command) {
  const Rows *rows = &CONTAINER_OF(command, Copy, command)->rows;
  memmove((void *)rows->device, rows->host, rows->size);
  return NULL;
}

static Error *run_fill(SimCommand *command) {
  const Copy *copy = CONTAINER_OF(command, Copy, command);
  memset((void *)copy->rows.device, copy->byte, copy->rows.size);
  return NULL;
}

// Turns an address of the device into the place of its bytes.
static Error *locate(uintptr_t *address) {
  if (!sim_is_device_address(*address) && !address_shared_extent(*address).end)
    return error_advise(error_new(ERROR_INVALID,
                                  "the host address 0x%" PRIxPTR " was given as the device's",
                                  *address),
                        "check which side each address is on");
  *address = sim_place_of(*address);
  return NULL;
}

static Error *submit(BackendStream *stream, Copy wanted) {
  if (!wanted.rows.size) return NULL;
  TRY(locate(&wanted.rows.device));
  Copy *copy = malloc(sizeof *copy);
  if (!copy) return error_out_of_host_memory();
  *copy = wanted;
  return sim_submit(stream, &copy->command);
}

Error *sim_copy_rows(BackendDevice *device, BackendStream *stream, Direction direction,
                     const Rows *rows) {
  return submit(stream, (Copy){{run_copy}, *rows, direction});
}

Error *sim_copy(BackendDevice *device, BackendStream *stream, Direction direction,
                uintptr_t address, void *host, size_t size) {
  return sim_copy_rows(device, stream, direction, &(Rows){address, host, size, .count = 1});
}

Error *sim_copy_on_device(BackendDevice *device, BackendStream *stream, uintptr_t to,
                          uintptr_t from, size_t size) {
  if (size) TRY(locate(&from));
  return submit(stream, (Copy){{run_move}, {to, (void *)from, size}});
}

Error *sim_fill(BackendDevice *device, BackendStream *stream, uintptr_t address, uint8_t byte,
                size_t size) {
  return submit(stream, (Copy){{run_fill}, {address, .size = size}, .byte = byte});
}
