#include "runtime/stream/command.h"

#include "runtime/program/fault.h"
#include "runtime/stream/staging.h"
#include "symbols/source.h"

// Any other device that the host can address counts as the host.
static Transfer as_seen_from(const Device *device, Transfer rows) {
  if (rows.to.device != device) rows.to = place_for_host(rows.to);
  if (rows.from.device != device || rows.to.device == device) rows.from = place_for_host(rows.from);
  return rows;
}

__attribute__((nonnull)) static bool can_be_queued(const Device *device, Transfer rows) {
  const Device *to = rows.to.device, *from = rows.from.device;
  return to == device ? !from || from->backend == device->backend : !to && from == device;
}

bool command_blocks(const Command *command, const Device *device) {
  if (command->kind == COMMAND_AWAIT) return queue_event_blocks(command->event, device);
  if (command->kind == COMMAND_COPY)
    return !can_be_queued(device, as_seen_from(device, command->rows));
  return command->kind == COMMAND_HOST_FUNCTION;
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
                     ? transfer_enqueue(stream, as_seen_from(device, *rows), stream_copy_unstaged)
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
