// The compilers that Ferry supports, and finding them.
#pragma once

#include "command/command.h"
#include "releases/release.h"

typedef enum { LANGUAGE_C, LANGUAGE_CXX, LANGUAGE_FORTRAN } Language;

typedef struct {
  const char *path;
  const Release *release;
  const char *tools;                // the folder of its linker wrapper
  const char *support;              // Ferry's folder for this release
  const char *plugin;               // with Ferry's passes, if the release has them
  const char *flang, *flang_plugin; // of the same release; only for Fortran
  const char *host_triple;          // its default
  const char *sysroot;              // that of its configuration file, or NULL
} Compiler;

// `name` is a command, a path or a release such as "19". NULL means FERRY_COMPILER, else the newest
// that Ferry was built for. Any other LLVM is refused, even one of the same release.
MUST_USE Error *compiler_find(const char *name, Language language, Compiler *compiler);
