// The callers' side of lastprivate.c: launches, and calls of a region's host version.
#pragma once

#include "passes/ir.h"
#include "wire/map_type.h"

enum { LASTPRIVATE_BITS = 64 };

typedef struct {
  LLVMValueRef key;     // NULL if the region is never launched
  LLVMValueRef version; // NULL under -fopenmp-offload-mandatory
  Lastprivates converted;
} HostRegion;

typedef VECTOR(HostRegion) HostRegions;

// Gives the variables' addresses to the regions of one module.
void lastprivate_convert_launches(const HostRegions *regions);

// The operand may be a pointer or a word.
void lastprivate_set_address(LLVMValueRef user, unsigned operand, LLVMValueRef address);
// `move` is the address of a PointerMove.
LLVMValueRef lastprivate_distance_field(LLVMBuilderRef builder, LLVMValueRef move);
_Noreturn void lastprivate_refuse(LLVMValueRef instruction);
