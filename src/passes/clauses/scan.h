// clang's code for a worksharing loop with `reduction(inscan)`:
//
//   T buffer[count];                         for each variable; outside a combined `parallel for`
//   for (i...) { input phase; buffer[i] = x; }
//   barrier
//   for (round = 0, distance = 1; round != ceil(log2(count)); round++, distance *= 2)
//     for (i = count - 1; i >= distance; i--) buffer[i] op= buffer[i - distance];
//   for (i...) { x = buffer[i], or if exclusive and i != 0, buffer[i - 1]; scan phase; }
//   original = buffer[count - 1];
#pragma once

#include "passes/ir.h"

typedef struct {
  LLVMValueRef logarithm;
  LLVMValueRef ident;
  LLVMValueRef precondition; // false if the loop is empty; NULL if there is no such test
  LLVMValueRef distance, index;
  LLVMValueRef round_entry, element_latch, round_latch; // the conditional branches
} Scan;

typedef struct {
  LLVMValueRef allocation; // an alloca
  LLVMTypeRef type;
  LLVMValueRef count;  // of iterations
  LLVMValueRef length; // how many of `type` each iteration has
  Values elements;     // each getelementptr that picks an iteration's value
  LLVMValueRef total;  // the last of those, from which the original is set
  LLVMValueRef original;
  LLVMValueRef after_total; // the first instruction when that is done
  bool is_constructed, is_destroyed;
} ScanBuffer;

// Returns false if `logarithm`, a call of llvm.log2, is not that of a scan.
bool scan_find(LLVMValueRef logarithm, Scan *scan);
// For each variable, the getelementptr of `buffer[i]` in the rounds. The caller frees them.
Values scan_combined_elements(const Scan *scan);
// Returns false if the buffer of `element` is not as clang makes it. The caller frees `elements`.
bool scan_find_buffer(LLVMValueRef element, ScanBuffer *buffer);
// The iteration whose value `element` picks.
LLVMValueRef scan_iteration_of(LLVMValueRef element);
