// Images that are LLVM bitcode, compiled for a device when they are loaded. See docs/jit.md.
#pragma once

#include "base/file.h"
#include "runtime/device.h"

typedef struct CompiledImage {
  Image image; // of `code`
  Buffer code;
  bool was_cached;
} CompiledImage;

// `complain` owns its error, which is why the cache cannot be used. Set it before any compiling.
void jit_report_to(void (*complain)(Error *));

// A back end's `accept`, for bitcode that it claims.
MUST_USE Error *jit_accept(const Device *device, const Image *bitcode, unsigned *fit);

// The device is open. Fails with ERROR_UNAVAILABLE if a tool is missing, and with ERROR_DAMAGED if
// the bitcode does not compile. Thread-safe.
MUST_USE Error *jit_compile(const Device *device, const Image *bitcode, CompiledImage **compiled);
// Takes NULL too.
void jit_free(CompiledImage *compiled);
