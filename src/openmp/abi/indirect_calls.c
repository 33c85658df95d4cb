// What a kernel of the CPU device calls before an indirect call: see wire/host_addresses.h.
#include "base/export.h"
#include "openmp/abi/policy.h"
#include "wire/host_addresses.h"

// A function with no version for the device runs as the host has it.
EXPORT uint64_t __ferry_device_function(uint64_t table, uint64_t function) {
  return address_table_translate((const AddressTable *)table, function) ?: function;
}

EXPORT uint64_t __ferry_device_vtable(uint64_t table, uint64_t place) {
  uint64_t translated = address_table_translate((const AddressTable *)table, place);
  if (translated || !place) return translated;
  Error *error = error_new(ERROR_DEVICE, "a kernel on the CPU device: " NO_DEVICE_VTABLE);
  policy_abort(error_advise(error, NO_DEVICE_VERSION_REMEDY));
}
