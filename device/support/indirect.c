// Calls through the host's addresses of functions.
#include "device/context.h"
#include "device/support/fault.h"
#include "wire/host_addresses.h"

uint64_t __ferry_device_function(uint64_t table, uint64_t function) {
  uint64_t translated = address_table_translate((const AddressTable *)table, function);
  if (!translated) fail(NO_DEVICE_FUNCTION, NO_DEVICE_VERSION_REMEDY);
  return translated;
}

uint64_t __ferry_device_vtable(uint64_t table_address, uint64_t place) {
  const AddressTable *table = (const AddressTable *)table_address;
  uint64_t translated = address_table_translate(table, place);
  if (translated || !place) return translated;
  if (!table->host_data_is_legal) fail(NO_DEVICE_VTABLE, NO_DEVICE_VERSION_REMEDY);
  return place;
}

// LLVM's routine, which a program may call itself. An address that it does not know stays as it is.
void *__llvm_omp_indirect_call_lookup(void *function) {
  const IndirectCall *calls = (const IndirectCall *)__omp_rtl_device_environment.indirect_calls;
  for (size_t low = 0, high = __omp_rtl_device_environment.indirect_call_count; low < high;) {
    size_t middle = low + (high - low) / 2;
    if (calls[middle].host == (uintptr_t)function) return (void *)calls[middle].device;
    if (calls[middle].host < (uintptr_t)function)
      low = middle + 1;
    else
      high = middle;
  }
  return function;
}
