// libomp keeps every callback, but tells the tool that three of them will never come, and gives
// made-up answers about devices. So Ferry steps in between where it can: that is, unless libomp had
// started before Ferry was loaded.
#include "observe/ompt/tool.h"

#include "openmp/libomp/libomp.h"
#include "platform/library.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

int omp_get_num_devices(void);

typedef ompt_start_tool_result_t *StartTool(unsigned version, const char *runtime);

// libomp's. It is the tool's instead if the program or one of its libraries has one.
#pragma weak ompt_start_tool
// From libomp 17 on, it calls `initialize` at once if a tool is active.
__attribute__((weak)) void ompt_libomp_connect(ompt_start_tool_result_t *runtime);

_Thread_local ToolRegion tool_region;

static struct {
  void (*on_change)(void), (*on_end)(void);
  ompt_start_tool_result_t *tool;
  ompt_function_lookup_t lookup;
} between;

static struct {
  _Atomic(ompt_get_callback_t) get_callback;
  ompt_data_t *(*get_task_data)(void), *(*get_target_task_data)(void);
} libomp;

static ompt_set_result_t set_callback(ompt_callbacks_t which, ompt_callback_t callback) {
  ompt_set_result_t result =
      ((ompt_set_callback_t)between.lookup("ompt_set_callback"))(which, callback);
  between.on_change();
  bool is_ours = which == ompt_callback_device_unload || which == ompt_callback_target_map ||
                 which == ompt_callback_target_map_emi;
  return is_ours && result == ompt_set_never ? ompt_set_always : result;
}

static int get_target_info(uint64_t *device, ompt_id_t *target_id, ompt_id_t *host_op_id) {
  if (!tool_region.target_id) return 0;
  *device = tool_region.device;
  *target_id = tool_region.target_id;
  *host_op_id = tool_region.host_op_id;
  return 1;
}

static ompt_interface_fn_t look_up(const char *name) {
  if (strcmp(name, "ompt_set_callback") == 0) return (ompt_interface_fn_t)set_callback;
  if (strcmp(name, "ompt_get_target_info") == 0) return (ompt_interface_fn_t)get_target_info;
  if (strcmp(name, "ompt_get_num_devices") == 0) return (ompt_interface_fn_t)omp_get_num_devices;
  return between.lookup(name);
}

static int initialize_tool(ompt_function_lookup_t lookup, int host, ompt_data_t *unused) {
  between.lookup = lookup;
  return between.tool->initialize(look_up, host, &between.tool->tool_data);
}

static void finalize_tool(ompt_data_t *unused) {
  between.on_end();
  if (between.tool->finalize) between.tool->finalize(&between.tool->tool_data);
}

// libomp would search this list next, and keep the answer to itself.
static ompt_start_tool_result_t *start_listed_tool(unsigned version, const char *runtime) {
  const char *list = getenv("OMP_TOOL_LIBRARIES");
  char *copy = list ? strdup(list) : NULL, *rest = copy;
  ompt_start_tool_result_t *tool = NULL;
  for (const char *name; !tool && (name = strsep(&rest, ":"));) {
    void *library = *name ? dlopen(name, RTLD_LAZY) : NULL;
    StartTool *start = library ? (StartTool *)dlsym(library, "ompt_start_tool") : NULL;
    if (start) tool = start(version, runtime);
    if (library && !tool) dlclose(library);
  }
  free(copy);
  return tool;
}

static ompt_start_tool_result_t *start_tool(unsigned version, const char *runtime) {
  static ompt_start_tool_result_t proxy = {initialize_tool, finalize_tool};
  between.tool = ompt_start_tool(version, runtime);
  if (!between.tool) between.tool = start_listed_tool(version, runtime);
  return between.tool ? &proxy : NULL;
}

// Exporting ompt_start_tool would not do: a tool in the executable comes first.
void tool_intercept(void (*on_change)(void), void (*on_end)(void)) {
  between.on_change = on_change;
  between.on_end = on_end;
  Dl_info where;
  if (!ompt_start_tool || !dladdr((void *)__kmpc_get_target_offload, &where)) return;
  void *library = dlopen(where.dli_fname, RTLD_LAZY | RTLD_NOLOAD);
  if (library) error_free(library_redirect(library, "ompt_start_tool", (void (*)(void))start_tool));
}

static int accept_connection(ompt_function_lookup_t lookup, int host, ompt_data_t *unused) {
  libomp.get_task_data = (ompt_data_t * (*)(void)) lookup("ompt_get_task_data");
  libomp.get_target_task_data = (ompt_data_t * (*)(void)) lookup("ompt_get_target_task_data");
  libomp.get_callback = (ompt_get_callback_t)lookup("ompt_get_callback");
  return 1;
}

static void lose_connection(ompt_data_t *unused) { libomp.get_callback = NULL; }

bool tool_connect(void) {
  static ompt_start_tool_result_t runtime = {accept_connection, lose_connection};
  if (ompt_libomp_connect) ompt_libomp_connect(&runtime);
  return libomp.get_callback;
}

ompt_callback_t tool_callback(ompt_callbacks_t which) {
  ompt_get_callback_t get_callback = libomp.get_callback;
  ompt_callback_t callback;
  return get_callback && get_callback(which, &callback) ? callback : NULL;
}

// libomp's getters take it for granted that it has met the thread.
ompt_data_t *tool_task_data(void) {
  __kmpc_global_thread_num(NULL);
  return libomp.get_task_data();
}

ompt_data_t *tool_target_task_data(void) {
  __kmpc_global_thread_num(NULL);
  return libomp.get_target_task_data();
}
