// Shared libraries that are opened on demand, so that a program pays only for what it uses.
#pragma once

#include "base/error.h"

typedef struct {
  const char *name;
  void *slot;    // the address of the pointer that receives the symbol
  bool optional; // if it is missing, the pointer is NULL
} LibrarySymbol;

// Opens `soname` for good and looks up each symbol. Fails with ERROR_UNAVAILABLE.
MUST_USE Error *library_open(const char *soname, const LibrarySymbol *symbols, size_t count);
