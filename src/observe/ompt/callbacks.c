#include "observe/ompt/callbacks.h"

#include "base/clock.h"
#include "event/describe.h"
#include "observe/ompt/tracing.h"
#include "openmp/map/item.h"
#include "openmp/target.h"

// What a scope's `tool` words hold. The first is the ompt_data_t itself.
enum { TARGET_DATA, TASK_DATA, TARGET_TASK_DATA };

// A data operation's arguments.
typedef ompt_record_target_data_op_t Operation;

static int tool_number(int device) { return device == EVENT_HOST ? target_count_so_far() : device; }

static ompt_data_t *target_data(const Event *event) {
  static _Thread_local ompt_data_t outside_any_region;
  return event->scope ? (ompt_data_t *)&event->scope->tool[TARGET_DATA] : &outside_any_region;
}

// An EMI tool may number regions and operations itself, and then finds its numbers in the trace.
static ompt_id_t target_id(const Event *event) {
  if (!event->scope) return 0;
  return target_data(event)->value ? target_data(event)->value : event->scope->id;
}

static ompt_id_t new_operation_id(void) {
  static _Atomic(ompt_id_t) latest;
  return ++latest;
}

static ompt_target_t kind_of(const EventScope *scope) {
  static const ompt_target_t kinds[][2] = {
      [CONSTRUCT_TARGET] = {ompt_target, ompt_target_nowait},
      [CONSTRUCT_ENTER_DATA] = {ompt_target_enter_data, ompt_target_enter_data_nowait},
      [CONSTRUCT_EXIT_DATA] = {ompt_target_exit_data, ompt_target_exit_data_nowait},
      [CONSTRUCT_UPDATE] = {ompt_target_update, ompt_target_update_nowait},
  };
  return kinds[scope->kind][scope->is_nowait];
}

static void tell_region(const Event *event, ompt_scope_endpoint_t endpoint) {
  EventScope *scope = event->scope;
  if (endpoint == ompt_scope_begin) {
    scope->tool[TASK_DATA] = tool_task_data();
    scope->tool[TARGET_TASK_DATA] = tool_target_task_data();
  }
  ompt_data_t *task = scope->tool[TASK_DATA];
  ompt_callback_target_emi_t emi = TOOL_CALLBACK(target_emi);
  ompt_callback_target_t plain = TOOL_CALLBACK(target);
  if (emi)
    emi(kind_of(scope), endpoint, event->device, task, scope->tool[TARGET_TASK_DATA],
        target_data(event), scope->caller);
  else if (plain)
    plain(kind_of(scope), endpoint, event->device, task, scope->id, scope->caller);
  const ompt_record_target_t record = {kind_of(scope),         endpoint,         event->device,
                                       task ? task->value : 0, target_id(event), scope->caller};
  tracing_add(event->device,
              (ompt_record_ompt_t){ompt_callback_target,
                                   endpoint == ompt_scope_begin ? event->began : event->ended,
                                   .target_id = record.target_id, .record.target = record});
}

// The plain callback comes once: at the start, but for an allocation when its address is known.
static void tell_operation(const Event *event, ompt_scope_endpoint_t endpoint, Operation op,
                           ompt_id_t *id) {
  if (endpoint == ompt_scope_begin) *id = new_operation_id();
  tool_region.host_op_id = *id;
  ompt_callback_target_data_op_emi_t emi = TOOL_CALLBACK(target_data_op_emi);
  ompt_callback_target_data_op_t plain = TOOL_CALLBACK(target_data_op);
  if (emi)
    emi(endpoint, event->scope ? event->scope->tool[TARGET_TASK_DATA] : tool_target_task_data(),
        target_data(event), id, op.optype, op.src_addr, op.src_device_num, op.dest_addr,
        op.dest_device_num, op.bytes, op.codeptr_ra);
  else if (plain && (endpoint == ompt_scope_end) == (op.optype == ompt_target_data_alloc))
    plain(target_id(event), *id, op.optype, op.src_addr, op.src_device_num, op.dest_addr,
          op.dest_device_num, op.bytes, op.codeptr_ra);
}

static void trace_operation(const Event *event, Operation op, ompt_id_t id) {
  op.host_op_id = id;
  op.end_time = event->ended ? event->ended : clock_now();
  tracing_add(event->device,
              (ompt_record_ompt_t){ompt_callback_target_data_op,
                                   event->began ? event->began : op.end_time,
                                   .target_id = target_id(event), .record.target_data_op = op});
}

static Operation between(ompt_target_data_op_t type, uintptr_t from, int from_device, uintptr_t to,
                         int to_device) {
  return (Operation){
      0, type, (void *)from, tool_number(from_device), (void *)to, tool_number(to_device)};
}

static Operation operation_of_data(const Event *event) {
  uintptr_t host = event->data.host, there = event->data.device;
  int device = event->device;
  Operation op = between(ompt_target_data_transfer_from_device, there, device, host, EVENT_HOST);
  if (event->kind == EVENT_MAPPED)
    op = between(ompt_target_data_alloc, host, EVENT_HOST, there, device);
  else if (event->kind == EVENT_UNMAPPED)
    op.optype = ompt_target_data_delete;
  else if (event->data.to_device)
    op = between(ompt_target_data_transfer_to_device, host, EVENT_HOST, there, device);
  op.bytes = event->data.size;
  op.codeptr_ra = event->scope->caller;
  return op;
}

// Mappings may share one block of memory, but the tool hears of each.
static void tell_mapping(const Event *event) {
  Operation op = operation_of_data(event), before = op;
  if (op.optype == ompt_target_data_alloc) before.dest_addr = NULL;
  ompt_id_t id;
  tell_operation(event, ompt_scope_begin, before, &id);
  tell_operation(event, ompt_scope_end, op, &id);
  trace_operation(event, op, id);
}

static void tell_routine(const Event *event, ompt_scope_endpoint_t endpoint) {
  static const int types[] = {
      [ROUTINE_ALLOCATE] = ompt_target_data_alloc,
      [ROUTINE_COPY] = ompt_target_data_transfer_to_device,
      [ROUTINE_ASSOCIATE] = ompt_target_data_associate,
      [ROUTINE_DISASSOCIATE] = ompt_target_data_disassociate,
  };
  EventRoutine *routine = event->routine;
  if (routine->kind == ROUTINE_FILL || event->device == EVENT_HOST) return;
  Operation op = between((ompt_target_data_op_t)types[routine->kind], routine->from,
                         routine->from_device, routine->to, routine->to_device);
  if (routine->kind == ROUTINE_FREE)
    op = between(ompt_target_data_delete, routine->to, routine->to_device, 0, EVENT_HOST);
  if (routine->kind == ROUTINE_COPY && routine->from_device != EVENT_HOST)
    op.optype = ompt_target_data_transfer_from_device;
  op.bytes = routine->size;
  op.codeptr_ra = routine->call.caller;
  tell_operation(event, endpoint, op, &routine->tool_word);
  if (endpoint == ompt_scope_end) trace_operation(event, op, routine->tool_word);
}

static void tell_submission(const Event *event, ompt_scope_endpoint_t endpoint) {
  if (endpoint == ompt_scope_begin) *event->tool_word = new_operation_id();
  tool_region.host_op_id = *event->tool_word;
  ompt_callback_target_submit_emi_t emi = TOOL_CALLBACK(target_submit_emi);
  ompt_callback_target_submit_t plain = TOOL_CALLBACK(target_submit);
  if (emi)
    emi(endpoint, target_data(event), event->tool_word, event->launch.requested_teams);
  else if (plain && endpoint == ompt_scope_begin)
    plain(target_id(event), *event->tool_word, event->launch.requested_teams);
}

static void trace_kernel(const Event *event) {
  const ompt_record_target_kernel_t record = {
      *event->tool_word, event->launch.requested_teams,
      (unsigned)MIN(volume_of(event->launch.teams), UINT32_MAX), event->ended};
  tracing_add(event->device,
              (ompt_record_ompt_t){ompt_callback_target_submit, event->began,
                                   .target_id = target_id(event), .record.target_kernel = record});
}

static unsigned map_flags(const EventClause *clause, ConstructKind construct) {
  unsigned flags = (clause->flags & MAP_TO ? ompt_target_map_flag_to : 0) |
                   (clause->flags & MAP_FROM ? ompt_target_map_flag_from : 0) |
                   (clause->flags & MAP_DELETE ? ompt_target_map_flag_delete : 0);
  if (!flags)
    flags = construct == CONSTRUCT_EXIT_DATA ? ompt_target_map_flag_release
                                             : ompt_target_map_flag_alloc;
  return flags | (clause->flags & MAP_IMPLICIT ? ompt_target_map_flag_implicit : 0);
}

// With no memory for the four arrays, the tool does not hear of it.
static void tell_map(const Event *event) {
  ompt_callback_target_map_emi_t emi = TOOL_CALLBACK(target_map_emi);
  ompt_callback_target_map_t plain = TOOL_CALLBACK(target_map);
  size_t room = event->clauses.count;
  void **hosts = room && (emi || plain) ? (void **)calloc(4 * room, sizeof *hosts) : NULL;
  if (!hosts) return;
  void **devices = hosts + room;
  size_t *sizes = (size_t *)(devices + room);
  unsigned *flags = (unsigned *)(sizes + room), count = 0;
  for (const EventClause *clause = event->clauses.items; room--; clause++) {
    if (clause->is_private || clause->is_attachment) continue;
    hosts[count] = (void *)clause->host;
    devices[count] = (void *)clause->device;
    sizes[count] = clause->size;
    flags[count++] = map_flags(clause, event->scope->kind);
  }
  if (count && emi)
    emi(target_data(event), count, hosts, devices, sizes, flags, event->scope->caller);
  else if (count)
    plain(target_id(event), count, hosts, devices, sizes, flags, event->scope->caller);
  free((void *)hosts);
}

static void dispatch(const Event *event) {
  switch (event->kind) {
  case EVENT_CONSTRUCT_BEGAN: tell_region(event, ompt_scope_begin); break;
  case EVENT_CONSTRUCT_ENDED: tell_region(event, ompt_scope_end); break;
  case EVENT_CLAUSES_READ:
    if (event->scope->kind == CONSTRUCT_EXIT_DATA) tell_map(event);
    break;
  case EVENT_CLAUSES_MAPPED: tell_map(event); break;
  case EVENT_MAPPED:
  case EVENT_UNMAPPED: tell_mapping(event); break;
  case EVENT_COPY:
  case EVENT_COPY_QUEUED:
    tell_operation(event, event->kind == EVENT_COPY ? ompt_scope_begin : ompt_scope_end,
                   operation_of_data(event), event->tool_word);
    break;
  case EVENT_COPY_FINISHED:
    trace_operation(event, operation_of_data(event), *event->tool_word);
    break;
  case EVENT_LAUNCH: tell_submission(event, ompt_scope_begin); break;
  case EVENT_LAUNCH_QUEUED: tell_submission(event, ompt_scope_end); break;
  case EVENT_KERNEL_FINISHED: trace_kernel(event); break;
  case EVENT_ROUTINE_BEGAN: tell_routine(event, ompt_scope_begin); break;
  case EVENT_ROUTINE_ENDED: tell_routine(event, ompt_scope_end); break;
  default: break;
  }
}

void callbacks_receive(const Event *event) {
  const ToolRegion outer = tool_region;
  tool_region = (ToolRegion){(uint64_t)event->device, target_id(event)};
  dispatch(event);
  tool_region = outer;
}

// A tool pays only for what it asks.
uint32_t callbacks_wanted_kinds(void) {
  bool traces = tracing_is_on(), brackets = TOOL_CALLBACK(target_data_op_emi);
  uint32_t kinds = 0;
  if (traces) kinds |= EVENT_BIT(EVENT_COPY_FINISHED) | EVENT_BIT(EVENT_KERNEL_FINISHED);
  if (brackets) kinds |= EVENT_BIT(EVENT_COPY_QUEUED);
  if (traces || brackets || TOOL_CALLBACK(target_data_op))
    kinds |= EVENT_BIT(EVENT_MAPPED) | EVENT_BIT(EVENT_UNMAPPED) | EVENT_BIT(EVENT_COPY) |
             EVENT_BIT(EVENT_ROUTINE_BEGAN) | EVENT_BIT(EVENT_ROUTINE_ENDED);
  if (traces || TOOL_CALLBACK(target_submit_emi) || TOOL_CALLBACK(target_submit))
    kinds |= EVENT_BIT(EVENT_LAUNCH) | EVENT_BIT(EVENT_LAUNCH_QUEUED);
  if (TOOL_CALLBACK(target_map_emi) || TOOL_CALLBACK(target_map))
    kinds |= EVENT_BIT(EVENT_CLAUSES_READ) | EVENT_BIT(EVENT_CLAUSES_MAPPED);
  return kinds | EVENT_BIT(EVENT_CONSTRUCT_BEGAN) | EVENT_BIT(EVENT_CONSTRUCT_ENDED);
}
