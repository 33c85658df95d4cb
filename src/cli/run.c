// ferry run. The libraries that carry LLVM's sonames are preloaded, because a program's own RPATH
// would win over any search path.
#include "cli/cli.h"
#include "command/system.h"
#include "releases/release.h"

#include <string.h>

static void prepend(const char *variable, const char *value) {
  const char *before = setting(variable);
  setenv(variable, before ? string_format("%s:%s", value, before) : value, true);
}

// LD_PRELOAD ends a path at a space. From such a folder the library goes by name alone, along the
// search path.
static void preload_from(const char *folder, const char *name) {
  const char *search_path = setting("LD_LIBRARY_PATH");
  if (strchr(folder, ':'))
    die(error_advise(error_new(ERROR_INVALID, "the dynamic linker cannot use the path %s", folder),
                     "install Ferry in a folder with no colon in its name"));
  bool by_name = strchr(folder, ' ');
  if (by_name &&
      !(search_path && strstr(string_format("%s:", search_path), string_format("%s:", folder))))
    prepend("LD_LIBRARY_PATH", folder);
  const char *others = setting("LD_PRELOAD");
  const char *ours = by_name ? name : string_format("%s/%s", folder, name);
  // After the user's, since a sanitizer's runtime insists on being first.
  setenv("LD_PRELOAD", others ? string_format("%s:%s", others, ours) : ours, true);
}

void preload_library(const char *name) { preload_from(support_folder(), name); }

// Each library has a second name, which no folder in the program's RPATH has. Ferry itself is among
// them, so that it gets the calls even if a soname is unknown, and can say so.
void preload_runtime(void) {
  for (const Release *release = releases; release < releases + release_count; release++) {
    preload_library(string_format("ferry-preload-%s.so", release->soname_version));
    if (release->has_offload_api)
      preload_library(string_format("ferry-preload-api-%s.so", release->soname_version));
  }
  preload_from(library_folder(), "libferry.so.1");
  preload_library("ferry-preload-libomp.so");
}

int command_run(char **arguments) {
  if (*arguments && strcmp(*arguments, "--") == 0) arguments++;
  if (!*arguments)
    die(error_advise(error_new(ERROR_INVALID, "there is no program to run"),
                     "use `ferry run PROGRAM [ARGUMENT...]`"));
  preload_runtime();
  Words command = {0};
  words_add_all(&command, (const char *const *)arguments);
  program_become(&command);
}
