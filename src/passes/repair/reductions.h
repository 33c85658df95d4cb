// The compilers' calls for reductions on a GPU, before they are optimized: see
// device/worksharing/reduce.c.
#pragma once

#include "passes/ir.h"

#define THREADS_REDUCTION "__kmpc_nvptx_parallel_reduce_nowait_v2"
#define TEAMS_REDUCTION "__kmpc_nvptx_teams_reduce_nowait_v2"
// What `teams_reductions` makes of the latter: it returns true to the thread that has the result.
#define TEAMS_FOLD "__ferry_fold_teams"

// The arguments of the first two.
enum { THREADS_LIST = 2, THREADS_SHUFFLE, THREADS_GATHER };
enum {
  TEAMS_SIZE = 3,
  TEAMS_LIST,
  TEAMS_SHUFFLE,
  TEAMS_GATHER,
  TEAMS_STORE,
  TEAMS_LOAD = 9,
  TEAMS_COMBINE
};

// The variables of `shuffle`, one for each value of the list, which the caller frees.
Values reduction_values(LLVMValueRef shuffle);
// For a copy of one of those.
unsigned reduction_alignment(LLVMValueRef value);
// The program's operator, which combines its second list into its first; NULL if there is none.
LLVMValueRef reduction_combiner(LLVMValueRef shuffle);

// The address of a list's pointer to a value, and that pointer.
LLVMValueRef reduction_slot(LLVMBuilderRef builder, LLVMValueRef list, size_t place);
LLVMValueRef reduction_item(LLVMBuilderRef builder, LLVMValueRef list, size_t place);
// Adds a variable to `function` for each of `values`. Returns the address of a list of them.
LLVMValueRef reduction_add_list(LLVMBuilderRef builder, LLVMValueRef function,
                                const Values *values);
void reduction_copy_list(LLVMBuilderRef builder, LLVMValueRef to, LLVMValueRef from,
                         const Values *values);

// For a reduction among the teams, in which each thread has values of its own.
void reduce_among_threads_first(LLVMValueRef reduction);
