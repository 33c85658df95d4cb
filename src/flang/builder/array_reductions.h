// Reductions on a GPU of what flang holds in a descriptor: arrays, allocatables and pointers. They
// go element by element, in device/worksharing/array_reductions.c.
#pragma once

#include <llvm-c/Core.h>
#include <stdbool.h>

LLVM_C_EXTERN_C_BEGIN

typedef struct {
  LLVMValueRef original, own; // the addresses of descriptors
  LLVMTypeRef descriptor;
  LLVMValueRef
      combiner; // flang's code, which combines a second descriptor's array into the first's
  bool among_teams;
  bool is_folded; // the team's thread 0 already has the values of all its threads
} ArrayReduction;

// An empty function of two addresses, for flang to fill.
LLVMValueRef array_reduction_add_combiner(LLVMValueRef parent);
void array_reduction_build(const ArrayReduction *reduction, LLVMValueRef before);

LLVM_C_EXTERN_C_END
