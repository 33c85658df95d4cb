// The simulators' events, which are points in their streams. Thread-safe.
#pragma once

#include "backend/host/host_device.h"

HOST_OPERATION(create_event, sim_create_event);
HOST_OPERATION(create_timed_event, sim_create_timed_event);
HOST_OPERATION(record, sim_record);
HOST_OPERATION(wait_for_event, sim_wait_for_event);
HOST_OPERATION(query_event, sim_query_event);
HOST_OPERATION(order_after, sim_order_after);
HOST_OPERATION(time_between, sim_time_between);
