#include "base/library.h"

#include <dlfcn.h>
#include <string.h>

Error *library_open(const char *soname, const LibrarySymbol *symbols, size_t count) {
  void *library = dlopen(soname, RTLD_NOW | RTLD_LOCAL);
  if (!library) return error_new(ERROR_UNAVAILABLE, "%s", dlerror());
  for (size_t i = 0; i < count; i++) {
    void *address = dlsym(library, symbols[i].name);
    if (!address && !symbols[i].optional)
      return error_new(ERROR_UNAVAILABLE, "%s is too old: it lacks %s", soname, symbols[i].name);
    memcpy(symbols[i].slot, (void *)&address, sizeof address);
  }
  return NULL;
}
