#include "runtime/stream/command.h"

#include "runtime/program/fault.h"
#include "runtime/stream/staging.h"
#include "symbols/source.h"

typedef enum { ROUTE_UPLOAD, ROUTE_DOWNLOAD, ROUTE_ON_DEVICE, ROUTE_ELSEWHERE } Route;

static bool is_like_host(const Device *device) { return !device || device->info.host_addressable; }

static Route route_of(const Transfer *rows, const Device *device) {
  const Device *to = rows->to.device, *from = rows->from.device;
  if (to == device && is_like_host(from)) return ROUTE_UPLOAD;
  if (from == device && is_like_host(to)) return ROUTE_DOWNLOAD;
  return to == device && from->backend == device->backend ? ROUTE_ON_DEVICE : ROUTE_ELSEWHERE;
}

bool command_blocks(const Command *command, const Device *device) {
  if (command->kind == COMMAND_COPY) return route_of(&command->rows, device) == ROUTE_ELSEWHERE;
  return command->kind == COMMAND_HOST_FUNCTION;
}

static Error *copy(Stream *stream, Route route, const Transfer *rows) {
  if (route != ROUTE_ON_DEVICE) {
    Direction direction = route == ROUTE_UPLOAD ? TO_DEVICE : TO_HOST;
    const Rows sides = transfer_as_rows(rows, direction);
    return stream_copy_unstaged(stream, direction, &sides);
  }
  for (size_t row = 0; row < rows->count; row++)
    TRY(stream_copy_on_device(stream, rows->to.address + row * rows->to_pitch,
                              rows->from.address + row * rows->from_pitch, rows->size));
  return NULL;
}

static Error *move_bytes(const Command *command, const Device *device, Stream *stream) {
  const Transfer *rows = &command->rows;
  bool is_noted = event_has_listeners();
  if (is_noted) {
    RoutineKind kind = command->kind == COMMAND_FILL ? ROUTINE_FILL : ROUTINE_COPY;
    EventRoutine routine = transfer_describe(kind, rows, &command->call);
    routine.is_queued = true;
    const Event note = event_of_routine(&routine);
    TRY(stream_begin_step(stream, &note, 1));
  }
  Error *error = command->kind == COMMAND_COPY
                     ? copy(stream, route_of(rows, device), rows)
                     : stream_fill(stream, rows->to.address, command->data, rows->size);
  return is_noted ? stream_end_step(stream, error) : error;
}

static Error *blame(const Kernel *kernel, Error *error) {
  if (!error) return NULL;
  return error_wrap(fault_explain(kernel->device, error), "%s",
                    source_kernel_name(kernel->name, NULL).chars);
}

static Error *launch(const Command *command, const Device *device, Stream *stream) {
  const Kernel *kernel = command->launch.kernel;
  Launch shape = command->launch.shape;
  shape.packed = command->data.size ? command->data.data : NULL;
  shape.packed_size = command->data.size;
  Event note;
  bool is_noted = event_has_listeners();
  if (is_noted)
    note = (Event){.device = device->number,
                   .api = command->call.api,
                   .launch = {.requested_teams = shape.teams[0], .caller = command->call.caller}};
  Error *error = stream_launch(stream, kernel, &shape, is_noted ? &note : NULL);
  bool is_of_earlier_kernel = error && error_fault(error) && !device->info.is_synchronous;
  return is_of_earlier_kernel ? error : blame(kernel, error);
}

Error *command_run(const Command *command, Device *device, Stream *stream) {
  if (command->kind == COMMAND_LAUNCH) return launch(command, device, stream);
  if (!command_blocks(command, device)) return move_bytes(command, device, stream);
  TRY(stream_drain(stream));
  return transfer_rows(&command->rows, &command->call);
}

Error *command_run_now(const Command *command, Device *device) {
  Stream *stream;
  TRY(stream_acquire(device, &stream));
  Error *error = command_run(command, device, stream);
  if (!error && command->kind == COMMAND_LAUNCH)
    error = blame(command->launch.kernel, stream_drain(stream));
  return stream_drain_and_release(stream, error);
}
