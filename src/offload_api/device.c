#include "offload_api/device.h"

#include "base/clock.h"
#include "offload_api/implementation.h"
#include "openmp/abi/crash.h"

#include <stdlib.h>
#include <string.h>

// A client finds the host by its back end, so no other platform may have that one.
static const PlatformKind known_kinds[] = {
    {"cuda", "CUDA", "NVIDIA", 0x10de, OL_PLATFORM_BACKEND_CUDA, OL_DEVICE_TYPE_GPU},
    {"hsa", "AMDGPU", "AMD", 0x1002, OL_PLATFORM_BACKEND_AMDGPU, OL_DEVICE_TYPE_GPU},
    {"host", "Host", "Ferry", 0, OL_PLATFORM_BACKEND_HOST, OL_DEVICE_TYPE_HOST},
};

static struct {
  Lock lock;
  ol_platform_handle_t items; // one for each back end, and the host's; constant once it is set
} platforms = {.lock = LOCK(OFFLOAD_PLATFORMS)};

static PlatformKind kind_of(const char *name) {
  for (size_t i = 0; i < COUNT_OF(known_kinds); i++)
    if (strcmp(known_kinds[i].backend_name, name) == 0) return known_kinds[i];
  return (PlatformKind){name, name, "Ferry", 0, OL_PLATFORM_BACKEND_UNKNOWN, OL_DEVICE_TYPE_CPU};
}

static Error *fill_platform(ol_platform_handle_t platform, const char *name, DeviceList devices) {
  platform->kind = kind_of(name);
  if (!devices.count) return NULL;
  platform->devices = calloc(devices.count, sizeof *platform->devices);
  if (!platform->devices) return error_out_of_host_memory();
  platform->device_count = devices.count;
  for (size_t i = 0; i < devices.count; i++)
    platform->devices[i] = (struct ol_device_impl_t){platform, &devices.items[i]};
  return NULL;
}

// A missing driver only means that its platform has no devices. `ferry info` tells why.
static Error *fill_platforms(ol_platform_handle_t items) {
  DeviceList devices;
  for (size_t i = 0; i < backend_count; i++) {
    error_free(devices_of_backend(backends[i], &devices));
    TRY(fill_platform(&items[i], backends[i]->name, devices));
  }
  TRY(devices_of_backend(&cpu_backend, &devices));
  return fill_platform(&items[backend_count], "host", (DeviceList){devices.items, 1});
}

static Error *find_platforms(void) {
  for (size_t i = 0; i < backend_count; i++) backend_open_libraries(backends[i]);
  HOLD(&platforms.lock);
  if (platforms.items) return NULL;
  ol_platform_handle_t items = calloc(backend_count + 1, sizeof *items);
  if (!items) return error_out_of_host_memory();
  Error *error = fill_platforms(items);
  if (!error) {
    platforms.items = items;
    return NULL;
  }
  for (size_t i = 0; i <= backend_count; i++) free(items[i].devices);
  free(items);
  return error;
}

ol_result_t ol_iterate_devices(ol_device_iterate_cb_t callback, void *user_data) {
  OL_TRY(result_of(find_platforms()));
  for (size_t p = 0; p <= backend_count; p++) {
    for (size_t d = 0; d < platforms.items[p].device_count; d++)
      if (!callback(&platforms.items[p].devices[d], user_data)) return OL_SUCCESS;
  }
  return OL_SUCCESS;
}

ol_result_t ol_open(ol_device_handle_t device) {
  Device *core = device->core;
  if (core->is_open && core->number != EVENT_HOST) return OL_SUCCESS;
  uint64_t began = clock_now();
  OL_TRY(result_of(error_wrap(device_open(core), "cannot open the %s", core->info.name)));
  if (core->info.runs_on_host && core->info.runs_grids) crash_watch();
  if (device_take_free_number(core)) device_announce(core, API_OFFLOAD, began);
  return OL_SUCCESS;
}
