// The simulators' memory, and which side can follow an address of it: see wire/simulator.h.
// As on a GPU, what one simulated device shares with the host, all do. Thread-safe.
#pragma once

#include "backend/host/host_device.h"
#include "platform/segment.h"

HOST_OPERATION(allocate, sim_allocate);
HOST_OPERATION(release, sim_release);
HOST_OPERATION(page_lock, sim_page_lock);
HOST_OPERATION(page_unlock, sim_page_unlock);
HOST_OPERATION(is_page_locked, sim_is_page_locked);
HOST_OPERATION(share_host_memory, sim_share_host_memory);

// The address by which the device knows new memory of its own that lies at `place`.
uintptr_t address_on_device(uintptr_t place);
// The memory round a host address that the devices can reach too. Empty if there is none.
Extent address_shared_extent(uintptr_t address);
