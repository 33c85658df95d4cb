// Shares out one of flang's loops with the calls that clang makes, which every device serves.
#pragma once

#include <llvm-c/Core.h>
#include <stdbool.h>

LLVM_C_EXTERN_C_BEGIN

typedef enum { LOOP_ANY, LOOP_STATIC, LOOP_DYNAMIC, LOOP_GUIDED, LOOP_RUNTIME } LoopKind;

// A loop as LLVM's OpenMP builder writes it: `counter`, a phi, goes up by one from 0, and `test`
// leaves for `exit` unless it is less than the trip count.
typedef struct {
  LLVMBasicBlockRef preheader, latch, exit;
  LLVMValueRef counter, test;
  LLVMValueRef place, thread; // the first two arguments of the runtime's calls
  LLVMValueRef variables;     // the instruction before which allocas go

  bool is_for_host;
  bool among_teams, among_threads;
  bool has_dist_schedule, is_ordered;
  LoopKind kind;
  LLVMValueRef team_chunk, thread_chunk; // NULL if the program names none
} FlangLoop;

// Returns a variable that tells a thread afterwards whether it ran the last iteration.
LLVMValueRef flang_loop_share(const FlangLoop *loop);

LLVM_C_EXTERN_C_END
