// The OpenMP routines that count and name devices. Programs mostly bind to libomp's, which look
// these up by name and forward.
#include "abi/export.h"
#include "abi/policy.h"

EXPORT int __tgt_get_num_devices(void) { return policy_device_count(); }
EXPORT int omp_get_num_devices(void) { return policy_device_count(); }

// The host's number follows those of the devices.
EXPORT int omp_get_initial_device(void) { return policy_device_count(); }
EXPORT int omp_get_device_num(void) { return policy_device_count(); }
