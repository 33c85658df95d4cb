// How device code turns the host's address of an `indirect` function, or of a place in a vtable,
// into the device's. src/passes/indirect writes the calls, and src/openmp/host_addresses.c the
// table.
#pragma once

#include <stdint.h>

// A 64-bit variable with the address of the image's AddressTable, or 0. Only an image that makes
// indirect calls has it.
#define ADDRESS_TABLE_SYMBOL "__ferry_address_table"
// Starts the name of a constant with the address of one of the device's vtables.
#define VTABLE_PREFIX "__ferry_vtable_"
// The same for the table of one of flang's derived types, which is translated as a vtable is.
#define FORTRAN_TYPE_PREFIX VTABLE_PREFIX "_Q"

typedef struct {
  uint64_t host, size, device;
} AddressRange;

// Constant once it is on the device.
typedef struct {
  uint64_t low, span;          // cover all the ranges
  uint32_t translated_count;   // these ranges come first, sorted by host address
  uint32_t closed_count;       // then what device code must not use, unless it is translated
  uint64_t host_data_is_legal; // a GPU may read a table of functions in those
  AddressRange ranges[];
} AddressTable;

// Each returns an address of the device as it is, and ends the kernel at one that it cannot
// translate.
uint64_t __ferry_device_function(uint64_t table, uint64_t function);
uint64_t __ferry_device_vtable(uint64_t table, uint64_t place);

#define NO_DEVICE_FUNCTION                                                                         \
  "it called a function through a pointer or a vtable, and the device has no version of that "     \
  "function"
#define NO_DEVICE_VTABLE "it used an object of the host, and the device has no vtable for its class"
#define NO_DEVICE_VERSION_REMEDY                                                                   \
  "mark it `declare target indirect`, or put the class in `declare target` and define its "        \
  "virtual "                                                                                       \
  "functions outside the class"

// Returns 0 for an address in a closed range that has no counterpart.
static inline uint64_t address_table_translate(const AddressTable *table, uint64_t address) {
  if (!table || address - table->low >= table->span) return address;
  for (uint32_t low = 0, high = table->translated_count; low < high;) {
    uint32_t middle = low + (high - low) / 2;
    const AddressRange *range = &table->ranges[middle];
    if (address - range->host < range->size) return range->device + (address - range->host);
    if (range->host < address)
      low = middle + 1;
    else
      high = middle;
  }
  const AddressRange *closed = table->ranges + table->translated_count;
  for (uint32_t i = 0; i < table->closed_count; i++)
    if (address - closed[i].host < closed[i].size) return 0;
  return address;
}
