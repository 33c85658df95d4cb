// The compilers that Ferry supports, and finding them.
#pragma once

#include "cli/cli.h"

typedef struct {
  const char *path;
  unsigned release;    // 22
  const char *tools;   // the folder of its linker wrapper
  const char *support; // Ferry's folder for this release
  const char *flang;   // of the same release; only for Fortran
} Compiler;

// Earlier releases build for the CPU device alone.
enum { OLDEST_FOR_GPUS = 19, FORTRAN_RELEASE = 22 };

// Newest first.
extern const unsigned supported_releases[];
extern const size_t supported_release_count;

// `name` is a command, a path or a release such as "19". NULL means FERRY_COMPILER, else the newest
// that is installed.
MUST_USE Error *compiler_find(const char *name, Language language, Compiler *compiler);
