// Makes a thread's context (wire/lowering.h) a parameter of each function that needs it. It starts
// as a constant in the kernel, so the optimizer folds the runtime's tests of it.
//
//   define i32 @level() {                           define i32 @level(i32 %context) {
//     %context = call i32 @__ferry_context()   ->
//
// A function whose address is taken keeps its type, and finds the context in shared memory.
#include "passes/lower/kernel.h"
#include "passes/pipeline.h"

typedef enum { UNNEEDED, AS_CONSTANT, AS_PARAMETER, IN_MEMORY } Arrival;

typedef struct {
  CallGraph graph;
  Table *arrivals;  // of functions
  Table *in_memory; // those functions alone
  LLVMValueRef array;
} Program;

static bool uses_context(LLVMValueRef instruction) {
  return ir_calls(instruction, GET_CONTEXT) || ir_calls(instruction, SET_CONTEXT);
}

static LLVMValueRef build_own_slot(Program *program, LLVMBuilderRef builder) {
  if (!program->array)
    program->array = add_shared_variable(
        program->graph.module, LLVMArrayType2(ir_int_type(32), MOST_THREADS), "thread_contexts");
  return build_own_element(builder, program->array);
}

static LLVMValueRef build_arrival(Program *program, LLVMBuilderRef builder, LLVMValueRef function) {
  switch (table_get(program->arrivals, function)) {
  case AS_CONSTANT: return ir_int32(kernel_context(function));
  case AS_PARAMETER: return LLVMGetLastParam(function);
  default: return LLVMBuildLoad2(builder, ir_int_type(32), build_own_slot(program, builder), "");
  }
}

static LLVMValueRef load_before(LLVMValueRef instruction, LLVMValueRef variable) {
  return LLVMBuildLoad2(ir_before(instruction), ir_int_type(32), variable, "");
}

static void rewrite_call(Program *program, LLVMValueRef call, LLVMValueRef variable) {
  if (ir_calls(call, GET_CONTEXT)) {
    ir_replace(call, load_before(call, variable));
  } else if (ir_calls(call, SET_CONTEXT)) {
    LLVMBuildStore(ir_before(call), LLVMGetOperand(call, 0), variable);
    LLVMInstructionEraseFromParent(call);
  } else if (table_get(program->arrivals, ir_callee(call)) == AS_PARAMETER) {
    LLVMSetOperand(call, LLVMGetNumArgOperands(call) - 1, load_before(call, variable));
  } else if (graph_may_call(&program->graph, call, program->in_memory)) {
    LLVMValueRef context = load_before(call, variable);
    LLVMBuildStore(ir_before(call), context, build_own_slot(program, ir_before(call)));
  }
}

static void rewrite(Program *program, LLVMValueRef function) {
  LLVMValueRef variable = ir_add_alloca(function, ir_int_type(32));
  LLVMBuilderRef builder = ir_before(ir_after_variables(function));
  LLVMBuildStore(builder, build_arrival(program, builder, function), variable);
  EACH_INSTRUCTION (call, function)
    if (LLVMIsACallInst(call)) rewrite_call(program, call, variable);
  ir_promote_variable(variable);
}

static bool keeps_its_type(LLVMValueRef function) {
  LLVMLinkage linkage = LLVMGetLinkage(function);
  return (linkage != LLVMInternalLinkage && linkage != LLVMPrivateLinkage) ||
         LLVMIsFunctionVarArg(LLVMGlobalGetValueType(function)) || is_address_taken(function);
}

void pass_context(LLVMModuleRef module) {
  Program program = {graph_build(module), table_new(), table_new()};
  Table *needy = graph_functions_reaching(&program.graph, uses_context, AT_ONE_LEVEL);
  Values functions = {0}, kernels = entry_points_of(module);
  FOR_EACH (kernel, &kernels) table_set(program.arrivals, *kernel, AS_CONSTANT);
  EACH_FUNCTION (function, module)
    if (table_get(needy, function)) values_add(&functions, function);
  FOR_EACH (function, &functions) {
    if (table_get(program.arrivals, *function)) continue;
    bool is_in_memory = keeps_its_type(*function);
    if (!is_in_memory) *function = ir_add_parameter(*function, ir_int_type(32));
    table_set(program.arrivals, *function, is_in_memory ? IN_MEMORY : AS_PARAMETER);
    table_set(program.in_memory, *function, is_in_memory);
  }
  FOR_EACH (function, &functions) rewrite(&program, *function);
  LLVMValueRef getter = LLVMGetNamedFunction(module, GET_CONTEXT);
  if (getter) LLVMDeleteFunction(getter); // see lowering_is_pending
  VECTOR_FREE(&functions);
  VECTOR_FREE(&kernels);
  table_free(needy);
  table_free(program.arrivals);
  table_free(program.in_memory);
  graph_free(&program.graph);
}

bool lowering_is_pending(LLVMModuleRef module) { return LLVMGetNamedFunction(module, GET_CONTEXT); }
