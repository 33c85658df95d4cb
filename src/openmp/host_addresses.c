#include "openmp/host_addresses.h"

#include "base/text.h"
#include "openmp/variables.h"
#include "platform/segment.h"
#include "runtime/memory/pool.h"
#include "runtime/stream/transfer.h"
#include "wire/host_addresses.h"

#include <string.h>

typedef VECTOR(AddressRange) AddressRanges;

static int by_host_address(const void *left, const void *right) {
  const AddressRange *a = left, *b = right;
  return (a->host > b->host) - (a->host < b->host);
}

static Error *add_translations(const LoadedBinary *loaded, AddressRanges *ranges) {
  FOR_EACH (symbol, &loaded->binary->symbols) {
    if (symbol->kind != SYMBOL_INDIRECT && symbol->kind != SYMBOL_VTABLE) continue;
    if (!image_find_symbol(loaded->program->image, symbol->name)) continue;
    AddressRange range = {(uintptr_t)symbol->address,
                          symbol->kind == SYMBOL_VTABLE ? symbol->size : 1};
    TRY(program_read_global(loaded->program, symbol->name, &range.device, sizeof range.device));
    TRY(VECTOR_PUSH(ranges, range));
  }
  return NULL;
}

// A GPU may number its own functions from 0, where an executable that is not position-independent
// lies too.
static Error *close_files(const Target *target, const LoadedBinaries *all, AddressRanges *ranges) {
  FOR_EACH (loaded, all) {
    Extent file = segment_extent_of_file((uintptr_t)loaded->binary->descriptor);
    if (target->device->info.runs_on_host || file.begin > UINT32_MAX)
      TRY(VECTOR_PUSH(ranges, (AddressRange){file.begin, file.end - file.begin}));
  }
  return NULL;
}

// A Fortran variable may change its type, so the tables of those are left out.
static Error *add_vtables(const Binary *binary, AddressRanges *ranges) {
  FOR_EACH (symbol, &binary->symbols) {
    if (symbol->kind == SYMBOL_VTABLE && !text_starts_with(symbol->name, FORTRAN_TYPE_PREFIX))
      TRY(VECTOR_PUSH(ranges, (AddressRange){(uintptr_t)symbol->address, symbol->size}));
  }
  return NULL;
}

// The CPU device can run the host's functions, and a program may mean it to. But a virtual call has
// to give the device's result, which the host's version does only if the two have no separate
// variables.
static Error *close_vtables(Target *target, const LoadedBinaries *all, AddressRanges *ranges) {
  bool has_variables;
  TRY(variables_exist(target, &has_variables));
  FOR_EACH (loaded, all) {
    if (has_variables) TRY(add_vtables(loaded->binary, ranges));
  }
  return NULL;
}

// Only the CPU device can call from one image into another.
static Error *describe(Target *target, const LoadedBinaries *all, const LoadedBinary *caller,
                       AddressTable *header, AddressRanges *ranges) {
  bool runs_grids = target->device->info.runs_grids;
  FOR_EACH (loaded, all) {
    if (loaded == caller || !runs_grids) TRY(add_translations(loaded, ranges));
  }
  VECTOR_SORT(ranges, by_host_address);
  header->translated_count = (uint32_t)ranges->count;
  TRY(runs_grids ? close_files(target, all, ranges) : close_vtables(target, all, ranges));
  header->closed_count = (uint32_t)ranges->count - header->translated_count;
  header->host_data_is_legal = registry_requirements() & REQUIRES_UNIFIED_MEMORY;
  uint64_t low = UINT64_MAX, high = 0;
  FOR_EACH (range, ranges) low = MIN(low, range->host), high = MAX(high, range->host + range->size);
  header->low = low;
  header->span = high - MIN(low, high);
  return NULL;
}

static Error *upload(const LoadedBinary *caller, const AddressTable *header,
                     const AddressRanges *ranges) {
  Device *device = caller->program->device;
  size_t size = ranges->count * sizeof *ranges->items;
  uintptr_t table;
  TRY(VECTOR_RESERVE(caller->tables, 1));
  TRY(pool_allocate(device->pool, sizeof *header + size, &table));
  VECTOR_PUT(caller->tables, table);
  TRY(transfer((Place){device, table}, place_on_host(header), sizeof *header));
  TRY(transfer((Place){device, table + sizeof *header}, place_on_host(ranges->items), size));
  return program_write_global(caller->program, ADDRESS_TABLE_SYMBOL, &table, sizeof table);
}

static Error *free_all_but(const Target *target, AddressTables *tables, size_t kept) {
  Error *error = NULL;
  size_t freed = tables->count - kept;
  for (size_t i = 0; i < freed; i++)
    error = error_first(error, pool_free(target->device->pool, tables->items[i]));
  for (size_t i = 0; i < kept; i++) tables->items[i] = tables->items[freed + i];
  tables->count = kept;
  return error;
}

static bool is_idle(Target *target) {
  HOLD(&target->lock);
  return !target->busy_constructs;
}

Error *host_addresses_provide(Target *target, const LoadedBinaries *loaded) {
  FOR_EACH (caller, loaded) {
    if (!image_find_symbol(caller->program->image, ADDRESS_TABLE_SYMBOL)) continue;
    AddressTable header = {0};
    AddressRanges ranges = {0};
    Error *error = describe(target, loaded, caller, &header, &ranges);
    if (!error) error = upload(caller, &header, &ranges);
    VECTOR_FREE(&ranges);
    TRY(error);
    if (is_idle(target)) TRY(free_all_but(target, caller->tables, 1));
  }
  return NULL;
}

Error *host_addresses_withdraw(const Target *target, AddressTables *tables) {
  Error *error = free_all_but(target, tables, 0);
  VECTOR_FREE(tables);
  return error;
}

static int compare_with_range(const void *address, const void *element) {
  const AddressRange *range = element;
  uintptr_t value = *(const uintptr_t *)address;
  return value < range->host ? -1 : value - range->host >= range->size;
}

// Types are unknown here, so any word that points into a vtable counts. A large array of numbers
// should not be read through, so the search ends after a long stretch without one.
static Error *fix_vptrs_in(Target *target, const OffloadSymbol *variable,
                           const AddressRanges *vtables) {
  enum { LONGEST_STRETCH = 1 * MIB };
  const uintptr_t *words = variable->address;
  if ((uintptr_t)words % sizeof *words) return NULL;
  for (size_t i = 0, last = 0;
       i < variable->size / sizeof *words && (i - last) * sizeof *words < LONGEST_STRETCH; i++) {
    if (!words[i] || !bsearch(&words[i], vtables->items, vtables->count, sizeof *vtables->items,
                              compare_with_range))
      continue;
    TRY(map_fix_pointer(target->table, (uintptr_t)&words[i]));
    last = i;
  }
  return NULL;
}

Error *host_addresses_fix_vptrs(Target *target, const Binary *binary) {
  AddressRanges vtables = {0};
  Error *error = add_vtables(binary, &vtables);
  VECTOR_SORT(&vtables, by_host_address);
  FOR_EACH (symbol, &binary->symbols) {
    if (!error && vtables.count && symbol->kind == SYMBOL_VARIABLE)
      error = fix_vptrs_in(target, symbol, &vtables);
  }
  VECTOR_FREE(&vtables);
  return error;
}
