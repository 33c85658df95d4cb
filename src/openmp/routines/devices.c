// The OpenMP routines that count, name and pause devices. Programs mostly bind to libomp's, which
// look these up by name and forward.
#include "base/export.h"
#include "openmp/abi/policy.h"
#include "openmp/libomp/libomp.h"
#include "runtime/memory/pool.h"
#include "wire/device_number.h"

#include <string.h>

EXPORT int __tgt_get_num_devices(void) { return policy_device_count(); }
EXPORT int omp_get_num_devices(void) { return policy_device_count(); }

// The host's number follows those of the devices.
EXPORT int omp_get_initial_device(void) { return policy_device_count(); }
EXPORT int omp_get_device_num(void) { return policy_device_count(); }

// Neither of these opens a device. Only here may a program pass omp_invalid_device, which has no
// name.
EXPORT const char *omp_get_uid_from_device(int number) {
  int count = policy_device_count();
  if (number == count || number == INITIAL_DEVICE) return "HOST";
  return number >= 0 && number < count ? target_numbered(number)->device->info.uid : NULL;
}

EXPORT int omp_get_device_from_uid(const char *uid) {
  for (int number = 0; uid && number <= policy_device_count(); number++)
    if (strcmp(uid, omp_get_uid_from_device(number)) == 0) return number;
  return INVALID_DEVICE;
}

static bool give_back_idle_memory(const Target *target) {
  if (!target->device->is_open) return true;
  return policy_succeeded(target_blame(target, pool_trim(target->device->pool)),
                          "omp_pause_resource");
}

// For libomp's omp_pause_resource and omp_pause_resource_all. Even a hard pause keeps what the
// program has mapped or allocated. Returns 0 on success.
EXPORT int tgt_pause_resource(int kind, int number) {
  enum { ALL_DEVICES = -11, SOFT = 1, HARD = 2 };
  policy_refuse_invalid_device(number, "omp_pause_resource");
  if (number == INITIAL_DEVICE) return __kmpc_pause_resource(kind);
  int count = policy_device_count(), failures = 0;
  if (kind != SOFT && kind != HARD) return 1;
  if (number != ALL_DEVICES)
    return number < 0 || number >= count || !give_back_idle_memory(target_numbered(number));
  for (int i = 0; i < count; i++) failures += !give_back_idle_memory(target_numbered(i));
  return failures;
}

ALSO_AS_LIBOMP(omp_get_uid_from_device);
ALSO_AS_LIBOMP(omp_get_device_from_uid);
