#include "flang/builder/imports.h"

#include "passes/ir.h"
#include "platform/library.h"

#include <dlfcn.h>
#include <string.h>

typedef struct {
  const Import *import;
  bool *is_found;
} Search;

static void *find(const char *name, const void *present, const void *context) {
  const Search *search = context;
  if (strcmp(name, search->import->name) != 0) return NULL;
  *search->is_found = true;
  return search->import->function;
}

void imports_replace(const Import *imports, size_t count) {
  Dl_info file;
  void *flang = dlopen(NULL, RTLD_NOW), *mlir = flang;
  dladdr1(dlsym(RTLD_DEFAULT, imports->name), &file, &mlir, RTLD_DL_LINKMAP);
  for (const Import *import = imports; import < imports + count; import++) {
    bool is_found = false;
    ir_require(library_rebind(flang, find, &(Search){import, &is_found}));
    if (!is_found) ir_require(library_rebind(mlir, find, &(Search){import, &is_found}));
    if (!is_found)
      ir_die(error_advise(error_new(ERROR_UNAVAILABLE, "Ferry cannot mend this flang's kernels"),
                          "use a flang that is linked with the shared libLLVM and libMLIR"));
  }
}
