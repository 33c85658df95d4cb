// Tells apart the parallel regions that only share a loop, which the CPU device runs with a thread
// for each core, from those that may count on all the threads of thread_limit or num_threads. Both
// sizes conform, so a wrong guess costs time or departs from a GPU's habit, and no more.
//
//   __kmpc_fork_call(@ident, 0, @loop)    ->   __kmpc_fork_call(@any_team_size, 0, @loop)
//   __kmpc_fork_call(@ident, 0, @tiles)   ->   __kmpc_fork_call(@full_team_size, 0, @tiles)
#include "passes/cpu/hints.h"
#include "passes/cpu/traits.h"
#include "passes/pipeline.h"

enum { FOR_LOOP = 0x200, FOR_SECTIONS = 0x400, FOR_DISTRIBUTE = 0x800 }; // flags of an ident_t

static bool asks_about_threads(LLVMValueRef instruction) {
  static const char *const queries[] = {"omp_get_thread_num",   "omp_get_num_threads",
                                        "omp_get_team_size",    "omp_get_ancestor_thread_num",
                                        "omp_get_active_level", "omp_in_parallel"};
  for (size_t i = 0; i < COUNT_OF(queries); i++)
    if (ir_calls(instruction, queries[i])) return true;
  return false;
}

static bool starts_static(LLVMValueRef instruction, uint64_t flag) {
  return ir_calls(instruction, "__kmpc_for_static_init") && (hints_flags_of(instruction) & flag);
}

// Sections are often written to run at the same time.
static bool knows_threads(LLVMValueRef instruction) {
  return asks_about_threads(instruction) || starts_static(instruction, FOR_SECTIONS);
}

static bool shares_loop(LLVMValueRef instruction) {
  return starts_static(instruction, FOR_LOOP) || ir_calls(instruction, "__kmpc_dispatch_init") ||
         ir_calls(instruction, "__kmpc_taskloop");
}

static void hint_regions(const Table *sharing, const Table *knowing, LLVMValueRef function) {
  bool has_full_team = false;
  EACH_INSTRUCTION (call, function) {
    if (!ir_calls(call, "__kmpc_fork_call")) continue;
    LLVMValueRef body = LLVMGetOperand(call, FORK_BODY_ARGUMENT);
    bool is_loop = table_get(sharing, body) && !table_get(knowing, body);
    hints_give(call, is_loop ? HINT_ANY_TEAM_SIZE : HINT_FULL_TEAM_SIZE);
    has_full_team |= !is_loop;
  }
  if (!has_full_team) return;
  EACH_INSTRUCTION (call, function)
    if (starts_static(call, FOR_DISTRIBUTE)) hints_give(call, HINT_FULL_TEAM_SIZE);
}

void pass_team_size_hints(LLVMModuleRef module) {
  if (!LLVMGetNamedFunction(module, "__kmpc_fork_call")) return;
  Table *sharing = traits_find(module, shares_loop, THROUGH_CALLS);
  Table *knowing = traits_find(module, knows_threads, THROUGH_ADDRESSES);
  EACH_FUNCTION (function, module) hint_regions(sharing, knowing, function);
  table_free(sharing);
  table_free(knowing);
}
