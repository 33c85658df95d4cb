// What a kernel of the CPU device calls before an indirect call: see wire/host_addresses.h.
#include "abi/export.h"
#include "abi/policy.h"
#include "wire/host_addresses.h"

EXPORT uint64_t __ferry_device_function(uint64_t table, uint64_t function) {
  uint64_t translated = address_table_translate((const AddressTable *)table, function);
  if (translated) return translated;
  Error *error = error_new(ERROR_DEVICE, "a kernel on the CPU device: " NO_DEVICE_FUNCTION);
  policy_abort(error_advise(error, NO_DEVICE_VERSION_REMEDY));
}

EXPORT uint64_t __ferry_device_vtable(uint64_t table, uint64_t place) {
  return address_table_translate((const AddressTable *)table, place) ?: place;
}
