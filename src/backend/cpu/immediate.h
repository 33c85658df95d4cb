// The CPU device's copies and events. Each has finished when it returns.
#pragma once

#include "backend/host/host_device.h"

HOST_OPERATION(page_lock, cpu_page_lock);
HOST_OPERATION(page_unlock, cpu_page_unlock);
HOST_OPERATION(is_page_locked, cpu_is_page_locked);
HOST_OPERATION(copy, cpu_copy);
HOST_OPERATION(copy_rows, cpu_copy_rows);
HOST_OPERATION(copy_on_device, cpu_copy_on_device);
HOST_OPERATION(fill, cpu_fill);
HOST_OPERATION(query, cpu_query);
HOST_OPERATION(wait, cpu_wait);
HOST_OPERATION(create_event, cpu_create_event);
HOST_OPERATION(record, cpu_record);
HOST_OPERATION(wait_for_event, cpu_wait_for_event);
