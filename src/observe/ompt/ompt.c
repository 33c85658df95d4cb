#include "observe/ompt/ompt.h"

#include "observe/ompt/callbacks.h"
#include "observe/ompt/tracing.h"
#include "openmp/target.h"

static void receive(const Event *event);
static Subscriber subscriber = {receive};
static atomic_bool is_active; // a tool is connected, and has not been finalized
static atomic_bool is_initialized[MOST_TARGETS];

static void update_subscription(void) {
  static Lock lock = LOCK(SUBSCRIPTION);
  HOLD(&lock);
  const uint32_t kinds = EVENT_BIT(EVENT_DEVICE_OPENED) | EVENT_BIT(EVENT_IMAGE_LOADED) |
                         EVENT_BIT(EVENT_IMAGE_RETIRED);
  event_subscribe(&subscriber, is_active ? kinds | callbacks_wanted_kinds() : 0);
}

static void follow_tool(void) {
  if (is_active) update_subscription();
}

// Not before the first device opens, since connecting starts libomp.
static void connect_once(void) {
  is_active = tool_connect();
  update_subscription();
}

static void initialize_device(const Event *event) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, connect_once);
  is_initialized[event->device] = true;
  ompt_callback_device_initialize_t callback = TOOL_CALLBACK(device_initialize);
  if (callback)
    callback(event->device, event->opened.name, tracing_device(event->device), tracing_look_up,
             "Ferry traces target regions, data operations and kernels, in nanoseconds.");
}

static void tell_of_image(const Event *event) {
  void *const no_address = (void *)UINTPTR_MAX;
  uint64_t module = (uintptr_t)event->image.program;
  ompt_callback_device_load_t load = TOOL_CALLBACK(device_load);
  ompt_callback_device_unload_t unload = TOOL_CALLBACK(device_unload);
  if (event->kind == EVENT_IMAGE_LOADED && load)
    load(event->device, NULL, -1, no_address, event->image.size, (void *)event->image.bytes,
         no_address, module);
  if (event->kind == EVENT_IMAGE_RETIRED && unload) unload(event->device, module);
}

static void receive(const Event *event) {
  if (event->api == API_OFFLOAD) return; // whose devices need not be OpenMP's
  if (event->kind == EVENT_DEVICE_OPENED)
    initialize_device(event);
  else if (event->kind == EVENT_IMAGE_LOADED || event->kind == EVENT_IMAGE_RETIRED)
    tell_of_image(event);
  else
    callbacks_receive(event);
}

void ompt_start(void) {
  tool_intercept(follow_tool, ompt_finish);
  tracing_start(follow_tool);
  event_subscribe(&subscriber, EVENT_BIT(EVENT_DEVICE_OPENED));
}

void ompt_finish(void) {
  if (!atomic_exchange(&is_active, false)) return;
  update_subscription();
  ompt_callback_device_finalize_t callback = TOOL_CALLBACK(device_finalize);
  for (int device = 0; device < target_count_so_far(); device++) {
    if (!is_initialized[device]) continue;
    tracing_stop(device);
    if (callback) callback(device);
  }
}
