// The device code that a host object carries, held against the devices and the compiler of a link.
#pragma once

#include "image/elf.h"
#include "toolchain/shims/settings.h"

typedef struct {
  Words devices;         // those of the link's that it has usable code for, as --for names them
  bool has_entries;      // kernels or device variables, which the host looks for in each image
  Error *unfit;          // why it lacks one of the link's devices, or NULL; the caller's to free
  const char *surplus;   // a device whose code the link must not take, or NULL
  bool cpu_needs_lto;    // its usable code for the CPU device is bitcode
  bool cpu_is_sanitized; // that code calls the runtime of a sanitizer
  bool can_hide;         // false if the object is bitcode
  VECTOR(Bytes) usable;  // the containers of `devices`
  Elf elf;
  size_t section; // the index of the one that holds the containers
} DeviceCode;

// How an object was compiled, for a link that has yet to choose.
typedef struct {
  Words devices;    // as --for names them; empty for a file that has no device code
  unsigned release; // 0 if it does not say
  bool has_entries, is_grid_language;
  bool checks, counts_branches; // --check and --pgo
} Provenance;

// `tools` is the folder of an LLVM, which only an object that is bitcode needs.
Provenance device_code_provenance(const char *name, Bytes object, const char *tools);

// All zero for a file that has none. The result points into `object`.
DeviceCode device_code_of(const char *name, Bytes object, const LinkSettings *link);
// Leaves only the usable code in `copy`, which holds the object's bytes.
void device_code_hide_surplus(const DeviceCode *code, uint8_t *copy);
