#include "openmp/abi/host_versions.h"

#include <dlfcn.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

// A library is known by its place and its path, since another may come to the same place later.
// The list only grows.
typedef struct Marked {
  const void *base;
  struct Marked *next;
  char path[];
} Marked;

static _Atomic(Marked *) marked;

bool host_versions_are_missing(const void *key) {
  Dl_info file;
  if (!marked || !dladdr(key, &file)) return false;
  for (const Marked *binary = marked; binary; binary = binary->next)
    if (binary->base == file.dli_fbase && strcmp(binary->path, file.dli_fname) == 0) return true;
  return false;
}

Error *host_versions_note_missing(const void *anywhere_in_binary) {
  Dl_info file;
  if (host_versions_are_missing(anywhere_in_binary) || !dladdr(anywhere_in_binary, &file))
    return NULL;
  size_t size = strlen(file.dli_fname) + 1;
  Marked *binary = malloc(sizeof *binary + size);
  if (!binary) return error_out_of_host_memory();
  *binary = (Marked){file.dli_fbase, marked};
  memcpy(binary->path, file.dli_fname, size);
  marked = binary;
  return NULL;
}
