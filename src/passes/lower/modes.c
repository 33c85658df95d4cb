// Chooses each kernel's mode from its code, whatever the compiler has said. The functions on the
// way to its parallel regions are inlined. If that brings all regions into the kernel itself, it is
// SPMD. Afterwards the kernel reads as the code of its main thread alone.
//
//   define @kernel() {                                define @kernel() "ferry-mode"="spmd" {
//     %role = call @__kmpc_target_init(...)      ->     call @__ferry_parallel(...)
//     if (%role == -1) { call @solve(); ... }           ...
#include "passes/lower/environment.h"
#include "passes/normalize/regions.h"
#include "passes/pipeline.h"
#include "wire/lowering.h"

#include <string.h>

// Inlining a tree of calls can take exponential time. The state machine serves what is left.
enum { MOST_INLINED_CALLS = 1000 };

typedef struct {
  CallGraph graph;
  Table *leads_to_region;
} Program;

static bool is_start_or_region(LLVMValueRef instruction) {
  return is_region(instruction) || ir_calls(instruction, KERNEL_START);
}

static void simplify(LLVMValueRef kernel) {
  ir_run_function_passes(kernel,
                         "sroa,early-cse,sccp,simplifycfg,sroa,instsimplify,simplifycfg,dce");
}

static bool inline_one_round(const Program *program, LLVMValueRef kernel, size_t *inlined) {
  Values calls = {0};
  EACH_INSTRUCTION (call, kernel)
    if (!is_indirect_call(call) && table_get(program->leads_to_region, ir_callee(call)))
      values_add(&calls, call);
  size_t before = *inlined;
  FOR_EACH (call, &calls) {
    if (*inlined < MOST_INLINED_CALLS && !graph_is_recursive(&program->graph, ir_callee(*call)))
      *inlined += ir_inline(*call);
  }
  VECTOR_FREE(&calls);
  return *inlined > before;
}

static Mode mode_of_code(const Program *program, LLVMValueRef kernel) {
  Mode mode = SERIAL;
  EACH_INSTRUCTION (instruction, kernel) {
    if (graph_may_call(&program->graph, instruction, program->leads_to_region))
      return STATE_MACHINE;
    if (is_region(instruction)) mode = SPMD;
  }
  return mode;
}

// Simplifying turns a call through a parameter into one by name, which the next round inlines.
static void gather_serial_code(const Program *program, LLVMValueRef kernel) {
  size_t inlined = 0;
  do {
    while (inline_one_round(program, kernel, &inlined)) continue;
    if (mode_of_code(program, kernel) != SERIAL) simplify(kernel);
  } while (inline_one_round(program, kernel, &inlined));
}

static LLVMValueRef start_of(LLVMValueRef kernel) {
  EACH_INSTRUCTION (instruction, kernel)
    if (ir_calls(instruction, KERNEL_START)) return instruction;
  return NULL;
}

static bool uses_controls(const Program *program, LLVMValueRef kernel) {
  Values reached = graph_reach(&program->graph, kernel, INTO_REGIONS);
  bool uses = false;
  FOR_EACH (value, &reached) uses |= strcmp(ir_name(*value), MAIN_CONTROLS_SYMBOL) == 0;
  VECTOR_FREE(&reached);
  return uses;
}

// Only in a combined construct of its own do nothing but other chunks come before a chunk.
static void refine_flags(LLVMValueRef region, LLVMValueRef environment) {
  if (!environment_says_spmd(environment))
    LLVMSetOperand(region, REGION_FLAGS, ir_int32(region_flags(region) & ~REGION_IS_CHUNK));
}

static void fold_runtime_state(LLVMValueRef kernel, LLVMValueRef start, uint32_t context) {
  LLVMValueRef environment = ir_without_casts(LLVMGetOperand(start, 0));
  if (environment_says_reduces(environment))
    ir_call(ir_before(start), ir_void_type(), "__ferry_start_reducing",
            ARGUMENTS(LLVMGetOperand(start, 1)));
  if (context & CONTEXT_HAS_CONTROLS)
    ir_call(ir_before(start), ir_void_type(), "__ferry_reset_controls", NULL, 0);
  ir_replace(start, ir_int32(UINT32_MAX));
  EACH_INSTRUCTION (instruction, kernel) {
    if (is_region(instruction)) refine_flags(instruction, environment);
    if (ir_calls(instruction, GET_CONTEXT) || ir_calls(instruction, KERNEL_END))
      ir_replace(instruction, ir_int32(context));
  }
  ir_set_string_attribute(kernel, CONTEXT_ATTRIBUTE, string_format("%u", context));
}

static void choose_mode(const Program *program, LLVMValueRef kernel) {
  gather_serial_code(program, kernel);
  LLVMValueRef start = start_of(kernel);
  if (!start) return;
  Mode mode = mode_of_code(program, kernel);
  LLVMValueRef environment = ir_without_casts(LLVMGetOperand(start, 0));
  fold_runtime_state(kernel, start,
                     (mode == STATE_MACHINE ? CONTEXT_STATE_MACHINE : 0) |
                         (uses_controls(program, kernel) ? CONTEXT_HAS_CONTROLS : 0));
  if (mode != SERIAL) simplify(kernel);
  environment_set_mode(environment, kernel, mode);
  kernel_set_mode(kernel, mode);
}

static bool is_start(LLVMValueRef instruction) { return ir_calls(instruction, KERNEL_START); }

void pass_modes(LLVMModuleRef module) {
  Program program = {graph_build(module)};
  program.leads_to_region =
      graph_functions_reaching(&program.graph, is_start_or_region, AT_ONE_LEVEL);
  Table *starting = graph_functions_reaching(&program.graph, is_start, AT_ONE_LEVEL);
  EACH_FUNCTION (function, module)
    if (is_kernel(function) && table_get(starting, function)) choose_mode(&program, function);
  table_free(starting);
  table_free(program.leads_to_region);
  graph_free(&program.graph);
  ir_run_passes(module, "globaldce", NULL);
}
