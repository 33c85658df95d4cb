// A *result* is a variable of an SPMD kernel that regions change only by their reductions. The
// first thread does that, and is the main thread too, so the variable can be on its stack.
#pragma once

#include "passes/analysis/escape.h"

typedef enum {
  NO_RESULT,
  RESULT_OF_MAIN_THREAD, // no other thread reads it
  RESULT_FOR_ALL,        // regions that do not reduce into it read it
} ResultKind;

// `variable` is an alloca that is not published.
ResultKind result_kind(LLVMValueRef variable, const Escape *escape);
// Gives each thread's copy the main thread's value, after every region that reduces into it.
void result_hand_to_all(LLVMValueRef variable, const Escape *escape);
