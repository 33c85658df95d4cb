#include "observe/ompt/tracing.h"

#include "base/clock.h"
#include "openmp/target.h"

#include <string.h>
#include <unistd.h>

double omp_get_wtime(void);

typedef struct {
  uint64_t types; // a bit for each callback's number
  bool is_started, is_paused;
  ompt_callback_buffer_request_t request;
  ompt_callback_buffer_complete_t complete;
  char *buffer; // the tool's; a cursor is a record's address in it
  size_t size, used;
} Trace;

// Held during the two buffer callbacks too, so that buffers arrive in order and a flush means what
// it says. The tool may call in from those.
static Lock lock = RECURSIVE_LOCK(OMPT_TRACE);
static Trace traces[MOST_TARGETS];
static atomic_int started_count;
static void (*on_started_or_stopped)(void);

#define BIT(type) ((uint64_t)1 << (type))

static const ompt_callbacks_t traced_types[][2] = {
    {ompt_callback_target, ompt_callback_target_emi},
    {ompt_callback_target_data_op, ompt_callback_target_data_op_emi},
    {ompt_callback_target_submit, ompt_callback_target_submit_emi},
};

static int number_of(const Trace *trace) { return (int)(trace - traces); }

void tracing_start(void (*on_change)(void)) { on_started_or_stopped = on_change; }
ompt_device_t *tracing_device(int device) { return &traces[device]; }
bool tracing_is_on(void) { return started_count; }

static void set_started(Trace *trace, bool is_started) {
  started_count += is_started - trace->is_started;
  trace->is_started = is_started;
  on_started_or_stopped();
}

static void hand_over(Trace *trace) {
  char *buffer = trace->buffer;
  size_t used = trace->used;
  trace->buffer = NULL;
  trace->size = trace->used = 0;
  if (buffer) trace->complete(number_of(trace), buffer, used, (uintptr_t)buffer, true);
}

// A tool that gives no room has ended the trace.
static bool has_buffer(Trace *trace) {
  if (trace->buffer) return true;
  ompt_buffer_t *buffer = NULL;
  size_t size = 0;
  trace->request(number_of(trace), &buffer, &size);
  trace->buffer = size ? buffer : NULL;
  trace->size = size;
  if (buffer && size >= sizeof(ompt_record_ompt_t)) return true;
  set_started(trace, false);
  hand_over(trace);
  return false;
}

// A record has the type that the tool asked for, and the plain one if it asked for both.
static bool choose_type(const Trace *trace, ompt_callbacks_t *type) {
  for (size_t i = 0; i < COUNT_OF(traced_types); i++)
    if (*type == traced_types[i][0] && !(trace->types & BIT(*type))) *type = traced_types[i][1];
  return trace->types & BIT(*type);
}

void tracing_add(int device, ompt_record_ompt_t record) {
  if (!tracing_is_on()) return;
  HOLD(&lock);
  Trace *trace = &traces[device];
  if (!trace->is_started || trace->is_paused || !choose_type(trace, &record.type) ||
      !has_buffer(trace))
    return;
  record.thread_id = (ompt_id_t)gettid();
  memcpy(trace->buffer + trace->used, &record, sizeof record);
  trace->used += sizeof record;
  if (trace->size - trace->used < sizeof record) hand_over(trace);
}

static ompt_set_result_t set_trace_ompt(ompt_device_t *device, unsigned enable, unsigned type) {
  uint64_t chosen = 0;
  for (size_t i = 0; i < COUNT_OF(traced_types); i++)
    for (size_t form = 0; form < 2; form++)
      if (!type || type == traced_types[i][form]) chosen |= BIT(traced_types[i][form]);
  if (!device) return ompt_set_error;
  if (!chosen) return ompt_set_never;
  HOLD(&lock);
  Trace *trace = device;
  trace->types = enable ? trace->types | chosen : trace->types & ~chosen;
  return type ? ompt_set_always : ompt_set_sometimes;
}

static int start_trace(ompt_device_t *device, ompt_callback_buffer_request_t request,
                       ompt_callback_buffer_complete_t complete) {
  if (!device || !request || !complete) return 0;
  HOLD(&lock);
  Trace *trace = device;
  hand_over(trace);
  trace->request = request;
  trace->complete = complete;
  trace->is_paused = false;
  set_started(trace, true);
  return 1;
}

static int pause_trace(ompt_device_t *device, int begins_pause) {
  HOLD(&lock);
  Trace *trace = device;
  if (!trace || !trace->is_started) return 0;
  trace->is_paused = begins_pause;
  return 1;
}

// No device stands for all of them.
static int flush_trace(ompt_device_t *device) {
  HOLD(&lock);
  for (Trace *trace = traces; trace < traces + target_count_so_far(); trace++)
    if (!device || device == trace) hand_over(trace);
  return 1;
}

static int stop_trace(ompt_device_t *device) {
  if (!device) return 0;
  HOLD(&lock);
  set_started(device, false);
  hand_over(device);
  return 1;
}

void tracing_stop(int device) { stop_trace(&traces[device]); }

static int advance_buffer_cursor(ompt_device_t *device, ompt_buffer_t *buffer, size_t size,
                                 ompt_buffer_cursor_t current, ompt_buffer_cursor_t *next) {
  const size_t step = sizeof(ompt_record_ompt_t);
  if (!fits_in(current - (uintptr_t)buffer, 2 * step, size)) return 0;
  *next = current + step;
  return 1;
}

static ompt_record_t get_record_type(ompt_buffer_t *buffer, ompt_buffer_cursor_t current) {
  return buffer && current >= (uintptr_t)buffer ? ompt_record_ompt : ompt_record_invalid;
}

static ompt_record_ompt_t *get_record_ompt(ompt_buffer_t *buffer, ompt_buffer_cursor_t current) {
  return get_record_type(buffer, current) == ompt_record_ompt ? (void *)(uintptr_t)current : NULL;
}

// There are no records in a driver's native form.
static ompt_set_result_t set_trace_native(ompt_device_t *device, int enable, int flags) {
  return ompt_set_never;
}

static void *get_record_native(ompt_buffer_t *buffer, ompt_buffer_cursor_t current, ompt_id_t *id) {
  return NULL;
}

static ompt_record_abstract_t *get_record_abstract(void *native_record) { return NULL; }

static int get_device_num_procs(ompt_device_t *device) {
  const DeviceInfo *info = &target_numbered(number_of(device))->device->info;
  return (int)(info->runs_grids ? info->compute_units * info->max_threads_per_unit
                                : sysconf(_SC_NPROCESSORS_ONLN));
}

static ompt_device_time_t get_device_time(ompt_device_t *device) { return clock_now(); }

// One offset serves the whole run, so that times keep their order.
static double translate_time(ompt_device_t *device, ompt_device_time_t time) {
  static uint64_t known_time;
  static double known_wall_time;
  HOLD(&lock);
  if (!known_time) {
    known_wall_time = omp_get_wtime();
    known_time = clock_now();
  }
  return known_wall_time + (double)(int64_t)(time - known_time) / 1e9;
}

ompt_interface_fn_t tracing_look_up(const char *name) {
#define ENTRY(function)                                                                            \
  {                                                                                                \
    "ompt_" #function, (ompt_interface_fn_t)(ompt_##function##_t) { function }                     \
  }
  const struct {
    const char *name;
    ompt_interface_fn_t function;
  } entries[] = {
      ENTRY(get_device_num_procs),  ENTRY(get_device_time),     ENTRY(translate_time),
      ENTRY(set_trace_ompt),        ENTRY(set_trace_native),    ENTRY(start_trace),
      ENTRY(pause_trace),           ENTRY(flush_trace),         ENTRY(stop_trace),
      ENTRY(advance_buffer_cursor), ENTRY(get_record_type),     ENTRY(get_record_ompt),
      ENTRY(get_record_native),     ENTRY(get_record_abstract),
  };
#undef ENTRY
  for (size_t i = 0; i < COUNT_OF(entries); i++)
    if (strcmp(name, entries[i].name) == 0) return entries[i].function;
  return NULL;
}
