// The calls with which a program's own constructor announces its images and offload entries.
#include "base/export.h"
#include "openmp/abi/host_versions.h"
#include "openmp/abi/origin.h"
#include "openmp/abi/policy.h"
#include "openmp/libomp/firstprivate.h"
#include "openmp/libomp/host_runtime.h"
#include "runtime/host_call/kernel_exit.h"
#include "runtime/stream/queue.h"
#include "wire/fortran.h"

#include <string.h>

typedef struct {
  const uint8_t *begin, *end;
  const void *entries_begin, *entries_end; // the descriptor's again
} ImageRange;

typedef struct {
  int32_t image_count;
  const ImageRange *images;
  const uint8_t *entries_begin, *entries_end;
} Descriptor;

// Up to clang 19.
typedef struct {
  void *address;
  const char *name;
  uint64_t size;
  uint32_t flags, data;
} ShortEntry;

typedef struct {
  uint64_t zero;
  uint16_t version, language;
  uint32_t flags;
  void *address;
  const char *name;
  uint64_t size, data;
  void *auxiliary;
} Entry;

enum { LANGUAGE_OPENMP = 1, LANGUAGE_CUDA = 2, LANGUAGE_HIP = 4 };

enum {
  ENTRY_CONSTRUCTOR = 0x2,
  ENTRY_DESTRUCTOR = 0x4,
  ENTRY_INDIRECT = 0x8,
  ENTRY_REQUIRES = 0x10,
  ENTRY_VTABLE = 0x20,
};

// In CUDA and HIP these bits are 0 for a kernel or a plain variable, and not for textures and such.
enum { GRID_ENTRY_KIND = 0x7 };

// The table's length does not tell: 224 bytes fit both layouts. Nor does a first word of zero,
// which a short `requires` entry has too.
static bool has_long_entries(Bytes table) {
  if (!table.size || table.size % sizeof(Entry)) return false;
  ShortEntry first;
  memcpy(&first, table.data, sizeof first);
  if (!first.size && first.flags == ENTRY_REQUIRES) return false;
  for (size_t at = 0; at < table.size; at += sizeof(Entry)) {
    Entry entry;
    memcpy(&entry, table.data + at, sizeof entry);
    if (entry.zero || entry.version != 1) return false;
  }
  return true;
}

static Entry read_entry(const uint8_t *at, bool is_long) {
  Entry entry;
  if (is_long) return *(Entry *)memcpy(&entry, at, sizeof entry);
  ShortEntry old;
  memcpy(&old, at, sizeof old);
  return (Entry){0, 1, LANGUAGE_OPENMP, old.flags, old.address, old.name, old.size, old.data, NULL};
}

static SymbolKind kind_of(const Entry *entry) {
  if (entry->flags & ENTRY_INDIRECT) return SYMBOL_INDIRECT;
  if (entry->flags & ENTRY_VTABLE) return SYMBOL_VTABLE;
  if (entry->size) return SYMBOL_VARIABLE;
  if (entry->flags & ENTRY_CONSTRUCTOR) return SYMBOL_CONSTRUCTOR;
  return entry->flags & ENTRY_DESTRUCTOR ? SYMBOL_DESTRUCTOR : SYMBOL_KERNEL;
}

static Error *add_grid_entry(const Entry *entry, Binary *binary) {
  if (entry->flags & GRID_ENTRY_KIND) return NULL;
  return VECTOR_PUSH(&binary->symbols,
                     (OffloadSymbol){entry->size ? SYMBOL_VARIABLE : SYMBOL_KERNEL, entry->address,
                                     entry->size, entry->name, .is_optional = true});
}

static bool has_openmp_symbols(const Binary *binary) {
  FOR_EACH (symbol, &binary->symbols) {
    if (!symbol->is_optional) return true;
  }
  return false;
}

static Error *read_entries(Bytes table, Binary *binary) {
  bool is_long = has_long_entries(table);
  size_t step = is_long ? sizeof(Entry) : sizeof(ShortEntry);
  if (table.size % step)
    return error_advise(
        error_new(ERROR_DAMAGED, "the table of offload entries has an unknown layout"),
        "compile all of a program's files with one compiler that `ferry info` lists");
  for (size_t at = 0; at < table.size; at += step) {
    Entry entry = read_entry(table.data + at, is_long);
    if (entry.language == LANGUAGE_CUDA || entry.language == LANGUAGE_HIP)
      TRY(add_grid_entry(&entry, binary));
    if (entry.language != LANGUAGE_OPENMP) continue;
    if (entry.flags & ENTRY_REQUIRES)
      binary->requirements.stated |= (uint32_t)entry.data;
    else if (entry.flags & ENTRY_FORTRAN_LIBRARY)
      binary->fortran_library = entry.address;
    else
      TRY(VECTOR_PUSH(&binary->symbols,
                      (OffloadSymbol){kind_of(&entry), entry.address, entry.size, entry.name,
                                      .is_optional = entry.flags & ENTRY_VTABLE}));
  }
  return NULL;
}

static Error *read_image(const ImageRange *range, Binary *binary) {
  TRY(VECTOR_RESERVE(&binary->images, 1));
  Image image;
  Error *error = image_open((Bytes){range->begin, (size_t)(range->end - range->begin)}, &image);
  TRY(error_advise(error_wrap(error, "a device image cannot be read"), "rebuild the program"));
  VECTOR_PUT(&binary->images, image);
  return NULL;
}

// Each source file of clang 15 or 16 tells its clauses, just before its binary is registered.
static _Thread_local Requirements announced;

EXPORT void __tgt_register_requires(int64_t clauses) {
  announced.stated |= (uint32_t)clauses;
  announced.omitted |= ~(uint32_t)clauses;
}

// What is wrong with a binary is told when it matters: a program may never offload.
EXPORT void __tgt_register_lib(const Descriptor *descriptor) {
  Binary binary = {.descriptor = descriptor, .requirements = announced};
  announced = (Requirements){0};
  size_t table_size = (size_t)(descriptor->entries_end - descriptor->entries_begin);
  binary.damage = read_entries((Bytes){descriptor->entries_begin, table_size}, &binary);
  if (has_openmp_symbols(&binary)) binary.requirements.omitted |= ~binary.requirements.stated;
  int32_t image_count = binary.damage ? 0 : descriptor->image_count;
  for (int32_t i = 0; i < image_count; i++)
    binary.damage = error_first(binary.damage, read_image(&descriptor->images[i], &binary));
  policy_require(origin_note(&binary));
  host_runtime_look_for_nowait(descriptor);
  if (origin_lacks_passes(&binary)) firstprivate_watch_binary(descriptor);
  policy_require(registry_add(&binary));
}

// In this order: no other thread starts to load the binary, and those at it are waited for.
EXPORT void __tgt_unregister_lib(const Descriptor *descriptor) {
  registry_retire(descriptor);
  if (kernel_is_exiting) return;
  queues_settle_for_exit();
  Error *error = target_programs_finalize(descriptor);
  if (error) policy_warn(error);
}

EXPORT void __ferry_note_no_host_versions(const void *anywhere_in_binary) {
  policy_require(host_versions_note_missing(anywhere_in_binary));
}
