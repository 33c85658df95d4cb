// Finds and splits a kernel's innermost `simd` loops with LLVM's analyses of loops. The kernel has
// been through `loop-simplify` and `lcssa`.
#pragma once

#include "passes/bridge.h"
#include "passes/lanes/distinct.h"

LLVM_C_EXTERN_C_BEGIN

enum { LANES = 32, MOST_SIMD_LOOPS = 16 };

typedef struct {
  LLVMValueRef last;  // the number of its last iteration, which counts from 0
  bool is_outermost;  // no loop is around it
  bool walks_in_rows; // its iterations touch neighbouring elements, and it makes no long steps
} SimdLoop;

// Those that can be split: their iterations are independent, and only reductions leave them.
typedef struct {
  SimdLoop loops[MOST_SIMD_LOOPS];
  unsigned count;
  bool has_other_loops;        // that are neither around one of them nor inside
  DistinctParameters distinct; // on which their independence rests
} SimdLoops;

bool ir_has_simd_hint(LLVMValueRef branch);
// Sets each block of such a loop in `headers` to that loop's first block.
SimdLoops ir_find_simd_loops(LLVMValueRef kernel, Table *headers);
// Gives each lane every 32nd iteration, and all lanes each reduction's result. The lanes meet
// before and after each loop.
void ir_split_simd_loops(LLVMValueRef kernel);
void ir_meet_lanes_before(LLVMValueRef instruction);

LLVM_C_EXTERN_C_END
