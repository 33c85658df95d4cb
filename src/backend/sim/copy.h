// The simulators' copies and fills. They touch the host's memory only when their turn comes,
// whether or not it is page-locked.
#pragma once

#include "backend/host/host_device.h"

HOST_OPERATION(copy, sim_copy);
HOST_OPERATION(copy_rows, sim_copy_rows);
HOST_OPERATION(copy_on_device, sim_copy_on_device);
HOST_OPERATION(fill, sim_fill);
