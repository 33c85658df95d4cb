// The calls with which clang starts a loop of a static schedule, before it is optimized.
#pragma once

#include "passes/ir.h"

#define DISTRIBUTE "__kmpc_distribute_static_init_"
#define THREADS_LOOP "__kmpc_for_static_init_"

static inline bool starts_static_loop(LLVMValueRef instruction) {
  return ir_calls(instruction, DISTRIBUTE) || ir_calls(instruction, THREADS_LOOP);
}

// Their arguments. LOWER, UPPER and STRIDE point at variables.
enum { LOOP_SCHEDULE = 2, LOOP_LOWER = 4, LOOP_UPPER, LOOP_STRIDE, LOOP_CHUNK = 8 };

// Whether that call's loop hands each chunk's bounds to a parallel region.
bool hands_bounds_to_region(LLVMValueRef loop);
// Whether `function` has a `distribute` loop that does.
bool distributes_to_regions(LLVMValueRef function);

bool is_number(LLVMValueRef value, uint64_t number);
bool loop_has_schedule(LLVMValueRef loop, unsigned schedule);
// Whether it calls THREADS_LOOP for a loop that front_end/teams_loops.cpp has marked.
bool is_marked_teams_loop(LLVMValueRef instruction);
// Whether it is `schedule(static, 1)`.
bool deals_single_iterations(LLVMValueRef loop);
// Each `value + stride`. The caller frees them.
Values loop_sums(LLVMValueRef loop);
// Each store of such a sum. The caller frees them.
Values loop_steps(LLVMValueRef loop);
