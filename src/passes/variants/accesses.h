// Which of a kernel's pointer parameters each of its loads and stores goes through.
#pragma once

#include "passes/ir.h"

// A bit for each parameter. The first is the runtime's own, and never in one.
typedef uint64_t ParameterSet;

typedef struct {
  LLVMValueRef instruction;
  ParameterSet parameters;
  bool is_plain; // neither volatile nor atomic, and certain to go through one of those
} Access;

typedef struct {
  VECTOR(Access) list;
  ParameterSet accessed;
  ParameterSet written; // with those that are accessed as volatile or atomic
  // The kernel may write elsewhere than that or to a variable, or learn of another kernel's writes.
  bool has_unknown_writes;
} Accesses;

// The caller frees the list.
Accesses accesses_of(LLVMValueRef kernel);
