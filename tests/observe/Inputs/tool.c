// An OMPT tool that prints what it hears, and checks that the parts agree. TOOL=plain picks the
// plain callbacks; TOOL=trace prints the device's trace instead.
#include <omp-tools.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SAY(...) printf("tool: " __VA_ARGS__)
#define EXPECT(condition) ((condition) ? (void)0 : (void)SAY("WRONG: %s\n", #condition))
#define FIND(lookup, name) ((name##_t)lookup(#name))

static const char *const regions[] = {
    [1] = "target",        "enter",        "exit",        "update",
    [9] = "target-nowait", "enter-nowait", "exit-nowait", "update-nowait"};
static const char *const operations[] = {[1] = "alloc", "to",        "from",
                                         "delete",      "associate", "disassociate"};
static const char *const endpoints[] = {[1] = "begin", "end"};

static ompt_function_lookup_t host_lookup, device_lookup;
static ompt_device_t *traced;
static uint64_t loaded_module;
static _Atomic(uint64_t) latest_id = 1000;
static double started;

static int is_mode(const char *mode) { return getenv("TOOL") && strcmp(getenv("TOOL"), mode) == 0; }

static void on_target_emi(ompt_target_t kind, ompt_scope_endpoint_t endpoint, int device,
                          ompt_data_t *task, ompt_data_t *target_task, ompt_data_t *target,
                          const void *caller) {
  EXPECT(task && target_task && caller && (endpoint == ompt_scope_begin) == !target->value);
  if (endpoint == ompt_scope_begin) target->value = ++latest_id;
  if (!traced) SAY("%s %s on %d\n", regions[kind], endpoints[endpoint], device);
}

static void on_operation_emi(ompt_scope_endpoint_t endpoint, ompt_data_t *target_task,
                             ompt_data_t *target, ompt_id_t *id, ompt_target_data_op_t type,
                             void *from, int from_device, void *to, int to_device, size_t size,
                             const void *caller) {
  if (endpoint == ompt_scope_begin) *id = ++latest_id;
  EXPECT(*id == latest_id && caller);
  if (type == ompt_target_data_alloc) EXPECT(!to == (endpoint == ompt_scope_begin));
  SAY("%s %s %zu bytes, %s to %s%s\n", operations[type], endpoints[endpoint], size,
      from_device == omp_get_initial_device() ? "host" : "device",
      to_device == omp_get_initial_device() ? "host" : "device", target->value ? "" : ", alone");
}

static void on_submit_emi(ompt_scope_endpoint_t endpoint, ompt_data_t *target, ompt_id_t *id,
                          unsigned teams) {
  uint64_t device;
  ompt_id_t target_id, operation_id;
  EXPECT(FIND(host_lookup, ompt_get_target_info)(&device, &target_id, &operation_id));
  EXPECT(device == 0 && target_id == target->value && operation_id == *id);
  SAY("submit %s %u teams\n", endpoints[endpoint], teams);
}

static void on_map(ompt_id_t target, unsigned count, void **hosts, void **devices, size_t *sizes,
                   unsigned *flags, const void *caller) {
  for (unsigned i = 0; i < count; i++) {
    EXPECT(target && devices[i] && devices[i] != hosts[i]);
    SAY("map %zu bytes, flags %#x\n", sizes[i], flags[i]);
  }
}

static void on_map_emi(ompt_data_t *target, unsigned count, void **hosts, void **devices,
                       size_t *sizes, unsigned *flags, const void *caller) {
  on_map(target->value, count, hosts, devices, sizes, flags, caller);
}

static void on_target(ompt_target_t kind, ompt_scope_endpoint_t endpoint, int device,
                      ompt_data_t *task, ompt_id_t target, const void *caller) {
  SAY("%s %s, region %d\n", regions[kind], endpoints[endpoint], (int)target);
}

static void on_operation(ompt_id_t target, ompt_id_t id, ompt_target_data_op_t type, void *from,
                         int from_device, void *to, int to_device, size_t size,
                         const void *caller) {
  EXPECT(type != ompt_target_data_alloc || to);
  SAY("%s, region %d, operation %d\n", operations[type], (int)target, (int)id);
}

static void on_submit(ompt_id_t target, ompt_id_t id, unsigned teams) {
  SAY("submit, region %d, operation %d\n", (int)target, (int)id);
}

static void print_record(const ompt_record_ompt_t *entry) {
  const ompt_record_target_t *region = &entry->record.target;
  const ompt_record_target_data_op_t *operation = &entry->record.target_data_op;
  const ompt_record_target_kernel_t *kernel = &entry->record.target_kernel;
  double when = FIND(device_lookup, ompt_translate_time)(traced, entry->time);
  EXPECT(when > started - 1 && when < omp_get_wtime() + 1);
  if (entry->type == ompt_callback_target) {
    SAY("record %s %s, region %d\n", regions[region->kind], endpoints[region->endpoint],
        (int)entry->target_id);
  } else if (entry->type == ompt_callback_target_data_op) {
    EXPECT(operation->end_time >= entry->time);
    SAY("record %s %zu bytes, region %d\n", operations[operation->optype], operation->bytes,
        (int)entry->target_id);
  } else {
    EXPECT(entry->type == ompt_callback_target_submit && kernel->end_time > entry->time);
    SAY("record kernel, region %d, %u teams asked, %u given, %.0f us\n", (int)entry->target_id,
        kernel->requested_num_teams, kernel->granted_num_teams,
        (double)(kernel->end_time - entry->time) / 1000);
  }
}

static void give_buffer(int device, ompt_buffer_t **buffer, size_t *size) {
  *buffer = malloc(*size = 4 * sizeof(ompt_record_ompt_t) + 7);
}

static void take_buffer(int device, ompt_buffer_t *buffer, size_t size, ompt_buffer_cursor_t cursor,
                        int is_owned) {
  do {
    EXPECT(FIND(device_lookup, ompt_get_record_type)(buffer, cursor) == ompt_record_ompt);
    print_record(FIND(device_lookup, ompt_get_record_ompt)(buffer, cursor));
  } while (FIND(device_lookup, ompt_advance_buffer_cursor)(traced, buffer, size, cursor, &cursor));
  if (is_owned) free(buffer);
}

static void on_device_initialize(int number, const char *type, ompt_device_t *device,
                                 ompt_function_lookup_t lookup, const char *documentation) {
  SAY("device %d initialized\n", number);
  EXPECT(FIND(host_lookup, ompt_get_num_devices)() == omp_get_num_devices());
  EXPECT(FIND(lookup, ompt_get_device_num_procs)(device) > 0 && !lookup("ompt_nothing"));
  if (!is_mode("trace")) return;
  device_lookup = lookup;
  traced = device;
  started = omp_get_wtime();
  EXPECT(FIND(lookup, ompt_set_trace_ompt)(device, 1, 0) >= ompt_set_sometimes);
  EXPECT(FIND(lookup, ompt_start_trace)(device, give_buffer, take_buffer));
}

static void on_load(int device, const char *file, int64_t offset, void *address_in_file,
                    size_t size, void *host, void *device_address, uint64_t module) {
  EXPECT(size > 4 && memcmp(host, "\177ELF", 4) == 0);
  loaded_module = module;
  SAY("image loaded\n");
}

static void on_unload(int device, uint64_t module) {
  EXPECT(module == loaded_module);
  SAY("image unloaded\n");
}

static void on_device_finalize(int device) { SAY("device %d finalized\n", device); }

static int on_control(uint64_t command, uint64_t modifier, void *argument, const void *caller) {
  if (!traced) return 0;
  if (command == omp_control_tool_flush) return FIND(device_lookup, ompt_flush_trace)(traced);
  return FIND(device_lookup, ompt_pause_trace)(traced, command == omp_control_tool_pause);
}

#define SET(name, function)                                                                        \
  EXPECT(FIND(lookup, ompt_set_callback)(ompt_callback_##name,                                     \
                                         (ompt_callback_t)(ompt_callback_##name##_t){function}) == \
         ompt_set_always)

static int initialize(ompt_function_lookup_t lookup, int host, ompt_data_t *data) {
  host_lookup = lookup;
  data->value++;
  SET(control_tool, on_control);
  SET(device_initialize, on_device_initialize);
  SET(device_load, on_load);
  SET(device_unload, on_unload);
  SET(device_finalize, on_device_finalize);
  if (!is_mode("plain")) SET(target_emi, on_target_emi);
  if (is_mode("trace")) return 1;
  SET(target, on_target);
  SET(target_data_op, on_operation);
  SET(target_map, on_map);
  SET(target_submit, on_submit);
  if (is_mode("plain")) return 1;
  SET(target_data_op_emi, on_operation_emi);
  SET(target_map_emi, on_map_emi);
  SET(target_submit_emi, on_submit_emi);
  return 1;
}

static void finalize(ompt_data_t *data) { SAY("finalized with %d\n", (int)data->value); }

ompt_start_tool_result_t *ompt_start_tool(unsigned version, const char *runtime) {
  static ompt_start_tool_result_t tool = {initialize, finalize, {.value = 41}};
  return &tool;
}
