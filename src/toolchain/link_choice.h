// What the objects and archives on a compiler's command line were built for.
#pragma once

#include "toolchain/command_line.h"

typedef struct {
  Words devices;    // as --for names them; empty if no object has device code
  bool has_kernels; // or device variables. Without them, `devices` is only a hint
  unsigned release; // of LLVM; 0 if none says
  bool checks, counts_branches;
  Error *loss; // that an object has code for a device which another lacks, or NULL
} LinkChoice;

// `tools` is the folder of an LLVM that can read the objects which are bitcode, or NULL. `recorded`
// has the devices that the build folder was configured for.
LinkChoice link_choice_of(const CommandLine *line, const char *tools, const Words *recorded);
