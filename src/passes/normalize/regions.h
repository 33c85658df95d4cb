// The one form of a parallel region, from its compilation until the link lowers it:
//
//   call void (...) @__ferry_parallel(i32 flags, i32 if, i32 num_threads, ptr @body, captures...)
//
// The flags are those of wire/lowering.h. Before the captures, the body has two parameters that
// point at numbers which nothing here uses.
#pragma once

#include "passes/ir.h"

#define REGION_FUNCTION "__ferry_parallel"

enum { REGION_FLAGS, REGION_IF, REGION_THREADS, REGION_BODY, REGION_FIRST_CAPTURE };
enum { BODY_FIRST_CAPTURE = 2 };

static inline bool is_region(LLVMValueRef instruction) {
  return ir_calls(instruction, REGION_FUNCTION);
}

static inline uint32_t region_flags(LLVMValueRef region) {
  return (uint32_t)LLVMConstIntGetZExtValue(LLVMGetOperand(region, REGION_FLAGS));
}

// Builds a region that every thread of the team runs.
LLVMValueRef region_build(LLVMBuilderRef builder, uint32_t flags, LLVMValueRef body,
                          const Values *captures);
