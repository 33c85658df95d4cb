// OpenMP leaves the UID routines unspecified inside a target region. A kernel knows no device's
// UID.
#include "device/primitives.h"

enum { INVALID_DEVICE = -2 }; // omp_invalid_device

INLINE const char *omp_get_uid_from_device(int number) { return NULL; }
INLINE int omp_get_device_from_uid(const char *uid) { return INVALID_DEVICE; }
