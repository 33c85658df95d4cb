// What the CPU device and the simulators have in common: memory from the host's heap.
#pragma once

#include "backend/backend.h"

enum { HOST_DEVICE_COUNT = 4 }; // as LLVM has, so that code for several devices can be tried

// All but the names, and what a device that runs grids has.
DeviceInfo host_device_info(void);

#define HOST_OPERATION(field, function) __typeof__(*((Backend *)NULL)->field) function
HOST_OPERATION(allocate, host_allocate);
HOST_OPERATION(release, host_release);
HOST_OPERATION(page_lock, host_page_lock);
HOST_OPERATION(page_unlock, host_page_unlock);
HOST_OPERATION(is_page_locked, host_is_page_locked);
HOST_OPERATION(copy, host_copy);
HOST_OPERATION(copy_rows, host_copy_rows);
HOST_OPERATION(copy_on_device, host_copy_on_device);
HOST_OPERATION(fill, host_fill);
HOST_OPERATION(query, host_query);
HOST_OPERATION(wait, host_wait_for_stream);
HOST_OPERATION(create_event, host_create_event);
HOST_OPERATION(record, host_record);
HOST_OPERATION(wait_for_event, host_wait_for_event);

// Part of the initializer of a Backend.
#define HOST_DEVICE_OPERATIONS                                                                     \
  .allocate = host_allocate, .release = host_release, .page_lock = host_page_lock,                 \
  .page_unlock = host_page_unlock, .is_page_locked = host_is_page_locked, .copy = host_copy,       \
  .copy_rows = host_copy_rows, .copy_on_device = host_copy_on_device, .fill = host_fill,           \
  .query = host_query, .wait = host_wait_for_stream, .create_event = host_create_event,            \
  .record = host_record, .wait_for_event = host_wait_for_event
