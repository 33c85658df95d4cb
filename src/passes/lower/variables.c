// Takes off the stack those locals of ordinary functions that another thread may reach, since on a
// GPU it could not, and those that are too large for it.
//
//   void swap_rows(int **slots) {          `row` is published, and the function waits for others:
//     int row[8];                     ->   %row = call @__kmpc_alloc_shared(i64 32)
//     slots[me] = row;                     ...
//     #pragma omp barrier                  call @__kmpc_free_shared(ptr %row, i64 32)
//
// The variables of a kernel's own serial code are the matter of team_variables.c.
#include "passes/analysis/escape.h"
#include "passes/lower/homes.h"
#include "passes/lower/kernel.h"
#include "passes/lower/runtime.h"
#include "passes/normalize/regions.h"
#include "passes/normalize/stamp.h"
#include "passes/pipeline.h"

// The stack that recursion gets is a few KiB in all.
enum { LARGEST_IN_RECURSION = 1024 };

static bool is_too_large(const CallGraph *graph, LLVMValueRef variable) {
  LLVMValueRef function = ir_function_of(variable);
  if (is_variable_array(variable))
    return !STACK_HOLDS_VARIABLE_ARRAYS || (ir_string_attribute(function, LARGE_ARRAYS_ATTRIBUTE) &&
                                            graph_is_recursive(graph, function));
  uint64_t size = ir_variable_size(variable);
  return size > LARGEST_ON_STACK ||
         (size > LARGEST_IN_RECURSION && graph_is_recursive(graph, function));
}

// What a nested region captures stays with its one thread, and so does what a task does.
static bool is_reached_by_others(const CallGraph *graph, LLVMValueRef variable, bool has_workers) {
  LLVMValueRef function =
      LLVMIsAArgument(variable) ? LLVMGetParamParent(variable) : ir_function_of(variable);
  if (!has_workers && !ir_string_attribute(function, WAITS_ATTRIBUTE)) return false;
  Escape escape = escape_of(graph, variable);
  bool is_reached = escape.is_published || (has_workers && escape.is_captured);
  escape_free(&escape);
  return is_reached;
}

// A struct that is passed by value is on the stack too, and so on AMD is one that is returned.
static void copy_reached_parameters(const CallGraph *graph, LLVMValueRef function,
                                    bool has_workers) {
  for (unsigned place = 0; place < LLVMCountParams(function); place++) {
    LLVMValueRef parameter = LLVMGetParam(function, place);
    LLVMAttributeRef passed = ir_enum_attribute(function, place + 1, "byval");
    LLVMAttributeRef returned = ir_enum_attribute(function, place + 1, "sret");
    if (returned && LLVMGetPointerAddressSpace(LLVMTypeOf(parameter)) != STACK_SPACE) continue;
    if ((passed || returned) && is_reached_by_others(graph, parameter, has_workers))
      copy_to_variable(parameter, LLVMGetTypeAttributeValue(passed ? passed : returned), returned);
  }
}

typedef struct {
  Values large, reached;
  Values with_arrays, with_large_arrays; // functions
} Moves;

static void find_moves(const CallGraph *graph, LLVMValueRef function, bool has_workers,
                       Moves *moves) {
  copy_reached_parameters(graph, function, has_workers);
  bool has_arrays = false, moves_arrays = false;
  EACH_INSTRUCTION (variable, function) {
    if (!LLVMIsAAllocaInst(variable)) continue;
    has_arrays |= is_variable_array(variable);
    bool is_large = is_too_large(graph, variable);
    if (!is_large && !is_reached_by_others(graph, variable, has_workers)) continue;
    if (is_variable_array(variable))
      moves_arrays = true;
    else
      values_add(is_large ? &moves->large : &moves->reached, variable);
  }
  if (moves_arrays)
    values_add(&moves->with_arrays, function);
  else if (has_arrays && ir_string_attribute(function, LARGE_ARRAYS_ATTRIBUTE))
    values_add(&moves->with_large_arrays, function);
}

void pass_variables(LLVMModuleRef module) {
  CallGraph graph = graph_build(module);
  Table *of_main_threads = state_machine_functions(&graph);
  Table *leads_to_region = graph_functions_reaching(&graph, is_region, AT_ONE_LEVEL);
  Moves moves = {0};
  EACH_FUNCTION (function, module) {
    bool has_workers = table_get(of_main_threads, function) && table_get(leads_to_region, function);
    bool is_programs = has_workers || ir_string_attribute(function, STAMP_ATTRIBUTE);
    if (is_programs && kernel_mode(function) == NOT_LOWERED)
      find_moves(&graph, function, has_workers, &moves);
  }
  FOR_EACH (variable, &moves.large) move_to_heap(*variable);
  FOR_EACH (variable, &moves.reached) move_to_reachable_memory(*variable);
  FOR_EACH (function, &moves.with_arrays) move_arrays_to_heap(*function);
  FOR_EACH (function, &moves.with_large_arrays) move_large_arrays_to_heap(*function);
  VECTOR_FREE(&moves.with_large_arrays);
  VECTOR_FREE(&moves.large);
  VECTOR_FREE(&moves.reached);
  VECTOR_FREE(&moves.with_arrays);
  table_free(of_main_threads);
  table_free(leads_to_region);
  graph_free(&graph);
}
