// Shared libraries that are opened on demand, so that a program pays only for what it uses.
#pragma once

#include "base/vector.h"

typedef struct {
  const char *name;
  void *slot;    // the address of the pointer that receives the symbol
  bool optional; // if it is missing, the pointer is NULL
} LibrarySymbol;

// Opens `soname` for good and looks up each symbol. Fails with ERROR_UNAVAILABLE. `handle` receives
// dlopen's, unless it is NULL.
MUST_USE Error *library_open(const char *soname, const LibrarySymbol *symbols, size_t count,
                             void **handle);

// Makes one library's dynamically linked uses of `name`, if it has any, reach `function`.
MUST_USE Error *library_redirect(void *handle, const char *name, void (*function)(void));

typedef void (*Destructor)(void);
typedef VECTOR(Destructor) Destructors;

// Appends the library's destructors to `taken`, the one that would run last first. The dynamic
// linker calls `stand_in` in place of each.
MUST_USE Error *library_take_destructors(void *handle, Destructor stand_in, Destructors *taken);
