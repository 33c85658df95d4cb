// The API's platforms and devices: one for each of the runtime's, and one more for the host. They
// are made when they are first listed, and last until the process ends.
#pragma once

#include "offload_api/result.h"
#include "runtime/stream/transfer.h"

typedef struct {
  const char *backend_name; // Backend.name, or "host"
  const char *name, *vendor;
  uint32_t vendor_id;
  ol_platform_backend_t backend;
  ol_device_type_t device_type;
} PlatformKind;

struct ol_platform_impl_t {
  PlatformKind kind;
  ol_device_handle_t devices;
  size_t device_count;
};

struct ol_device_impl_t {
  ol_platform_handle_t platform;
  Device *core; // the host borrows a CPU device for its queues and allocations
};

static inline bool ol_is_host(ol_device_handle_t device) {
  return device->platform->kind.device_type == OL_DEVICE_TYPE_HOST;
}

#define OL_CALL(name) ((ApiCall){API_OFFLOAD, name, event_take_caller()})

MUST_USE ol_result_t ol_open(ol_device_handle_t device);
