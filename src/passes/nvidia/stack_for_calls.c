// Tells the runtime how much stack a kernel's calls need, for where recursion or an indirect call
// leaves that open. ptxas then records only the kernel's own frame.
//
//   define void @descend() { %row = alloca [1000 x i8] ... call void @descend() }
//   ->  and  @__ferry_stack_for_calls = constant i64 (eight such frames, and those on the way)
#include "passes/check/footprint.h"
#include "passes/pipeline.h"
#include "wire/environment.h"

enum { RECURSIVE_CALLS = 8, MOST_FOR_RECURSION = 16 * KIB, MOST_IN_ALL = 32 * KIB };

static uint64_t frame_of(LLVMValueRef function) {
  uint64_t size = 0;
  EACH_INSTRUCTION (instruction, function)
    if (LLVMIsAAllocaInst(instruction)) size += fixed_size_of(instruction);
  return size;
}

// The frames of the longest chain of calls below `function` that repeats none. `known` holds each
// result plus 1.
static uint64_t deepest_calls(const CallGraph *graph, LLVMValueRef function, Table *known) {
  if (table_get(known, function)) return table_get(known, function) - 1;
  table_set(known, function, 1);
  uint64_t deepest = 0;
  EACH_INSTRUCTION (call, function) {
    Values callees = graph_callees(graph, call, INTO_REGIONS);
    FOR_EACH (callee, &callees) {
      uint64_t depth = frame_of(*callee) + deepest_calls(graph, *callee, known);
      deepest = MAX(deepest, depth);
    }
    VECTOR_FREE(&callees);
  }
  table_set(known, function, deepest + 1);
  return deepest;
}

// Registers that ptxas spills are not among the variables, so a chain gets half as much again.
// But variables may share their room, and each KiB costs a large GPU a quarter of a GiB.
static uint64_t stack_for_calls(const CallGraph *graph) {
  Table *known = table_new();
  uint64_t chain = 0, recursion = LEAST_STACK_FOR_CALLS;
  EACH_FUNCTION (function, graph->module) {
    uint64_t calls = is_kernel(function) ? deepest_calls(graph, function, known) : 0;
    chain = MAX(chain, calls);
    uint64_t frames = RECURSIVE_CALLS * frame_of(function);
    if (frames > recursion && graph_is_recursive(graph, function)) recursion = frames;
  }
  table_free(known);
  const uint64_t wanted = chain + chain / 2 + MIN(recursion, MOST_FOR_RECURSION);
  return MIN(wanted, MOST_IN_ALL) / KIB * KIB;
}

void pass_stack_for_calls(LLVMModuleRef module) {
  CallGraph graph = graph_build(module);
  uint64_t size = stack_for_calls(&graph);
  graph_free(&graph);
  if (size <= LEAST_STACK_FOR_CALLS) return;
  LLVMValueRef note =
      LLVMAddGlobalInAddressSpace(module, ir_int_type(64), STACK_FOR_CALLS_SYMBOL, GLOBAL_SPACE);
  LLVMSetInitializer(note, ir_int64(size));
  LLVMSetGlobalConstant(note, true);
}
