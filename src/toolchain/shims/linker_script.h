// The inputs that a linker script names. clang's linker wrapper does not look into a script, and so
// would leave out their device code.
#pragma once

#include "command/words.h"
#include "image/elf.h"

typedef struct {
  Words words;    // its INPUT and GROUP commands as the linker's options, with names as written
  Words folders;  // of SEARCH_DIR
  bool does_more; // than those words do
} LinkerScript;

// A file of another kind gives no words.
LinkerScript linker_script_read(Bytes file);
