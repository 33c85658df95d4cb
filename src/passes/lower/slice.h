// The part of an SPMD kernel's serial code that every thread has to run: its parallel regions, what
// they capture, and the branches that lead to them. The rest is left to the main thread.
#pragma once

#include "passes/ir.h"

typedef struct {
  Table *needed;          // instructions
  Table *post_dominators; // from each block to the nearest
  Table *main_blocks;     // which the other threads skip
} Slice;

// A needed value that only the main thread can have is broadcast: this adds its store to a shared
// variable, and a needed load.
Slice slice_of(LLVMValueRef kernel);
void slice_free(Slice *slice);

bool is_broadcast_variable(LLVMValueRef variable);

static inline bool is_needed(const Slice *slice, LLVMValueRef instruction) {
  return table_get(slice->needed, instruction);
}

static inline bool is_main_block(const Slice *slice, LLVMBasicBlockRef block) {
  return table_get(slice->main_blocks, block);
}

static inline LLVMBasicBlockRef post_dominator_of(const Slice *slice, LLVMBasicBlockRef block) {
  return (LLVMBasicBlockRef)table_get(slice->post_dominators, block);
}
