// Linking the functions that a module declares from libraries of bitcode, and nothing else of them.
#pragma once

#include "passes/ir.h"

typedef enum {
  LINK_SHARED,  // the link keeps one of the files' copies, or the program's own definition
  LINK_PRIVATE, // the copies are the module's alone
} Linking;

// The path of one of Ferry's, which are built from device/library/NAME.
const char *library_path(LLVMModuleRef module, const char *name);
void link_needed(LLVMModuleRef module, const char *path, Linking linking);
