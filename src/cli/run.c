// ferry run. The libraries that carry LLVM's sonames are preloaded, because a program's own RPATH
// would win over any search path.
#include "cli/cli.h"
#include "cli/system.h"

#include <string.h>

static void prepend(const char *variable, const char *value) {
  const char *before = setting(variable);
  setenv(variable, before ? string_format("%s:%s", value, before) : value, true);
}

// LD_PRELOAD ends a path at a space. From such a folder the libraries go by name alone, along the
// search path. So each has a second name, which no folder in the program's RPATH has.
void preload_runtime(void) {
  static const char *const releases[] = {"22.1", "19.1", "16", "15", "api"};
  const char *folder = support_folder();
  if (strchr(folder, ':'))
    die(error_advise(error_new(ERROR_INVALID, "the dynamic linker cannot use the path %s", folder),
                     "install Ferry in a folder with no colon in its name"));
  bool by_name = strchr(folder, ' ');
  if (by_name) prepend("LD_LIBRARY_PATH", folder);
  Words libraries = {0};
  for (size_t i = 0; i < COUNT_OF(releases); i++)
    ADD(&libraries, string_format("%s%sferry-preload-%s.so", by_name ? "" : folder,
                                  by_name ? "" : "/", releases[i]));
  const char *others = setting("LD_PRELOAD"), *ours = words_join(&libraries, ":");
  // After the user's, since a sanitizer's runtime insists on being first.
  setenv("LD_PRELOAD", others ? string_format("%s:%s", others, ours) : ours, true);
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
