// What a pointer may point into, as far as its own function shows.
#pragma once

#include "passes/ir.h"

#define UNKNOWN_OFFSET INT64_MIN

typedef struct {
  // Allocas, parameters, globals, and whatever else gave a pointer, such as a load or a call.
  Values objects;
  int64_t offset; // from the start of the object, if there is only one
} Origins;

// The caller frees the objects.
Origins origins_of(LLVMModuleRef module, LLVMValueRef pointer);
