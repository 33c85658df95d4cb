// lib/ferry/passes.so, which pkg-config's flags name. Those flags are the same for every compiler,
// and a plugin fits only one release. So this one loads the plugins of the LLVM that has loaded it,
// and gives the passes' entry point as its own.
#include <dlfcn.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef void EntryPoint(void); // its real type differs among releases, and only LLVM calls it

static EntryPoint *entry_point;

// 0 if it is too old to say.
static unsigned llvm_release(void) {
  void (*get_version)(unsigned *, unsigned *, unsigned *) = dlsym(RTLD_DEFAULT, "LLVMGetVersion");
  unsigned release = 0;
  if (get_version) get_version(&release, NULL, NULL);
  return release;
}

static void *open_plugin(const char *name) {
  Dl_info self;
  char *file = dladdr((void *)&entry_point, &self) ? strdup(self.dli_fname) : NULL, *path = NULL;
  void *plugin = NULL;
  if (file && asprintf(&path, "%s/clang-%u/%s", dirname(file), llvm_release(), name) >= 0) {
    plugin = dlopen(path, RTLD_LAZY);
    free(path);
  }
  free(file);
  return plugin;
}

__attribute__((constructor)) static void load(void) {
  open_plugin("front_end.so"); // it registers itself, and loads only into clang
  void *plugin = open_plugin("passes.so");
  if (plugin) entry_point = (EntryPoint *)dlsym(plugin, "llvmGetPassPluginInfo");
  if (entry_point) return;
  fputs("ferry: error: pkg-config's flags need Ferry's passes, and there are none for this "
        "compiler. Use `ferry cc`, which serves it or says what to install.\n",
        stderr);
  exit(EXIT_FAILURE);
}

// LLVM looks the symbol up after the constructor has run.
__attribute__((used)) static EntryPoint *resolve(void) { return entry_point; }
__attribute__((visibility("default"), ifunc("resolve"))) EntryPoint llvmGetPassPluginInfo;
