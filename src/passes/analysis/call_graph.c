#include "passes/analysis/call_graph.h"

#include "passes/normalize/regions.h"

// clang 19 leaves the calling convention of NVIDIA's kernels to an annotation.
bool is_kernel(LLVMValueRef function) {
  unsigned convention = LLVMGetFunctionCallConv(function);
  return convention == LLVMPTXKernelCallConv || convention == LLVMAMDGPUKERNELCallConv ||
         ir_string_attribute(function, "kernel");
}

bool is_indirect_call(LLVMValueRef instruction) {
  if (!LLVMIsACallInst(instruction) || LLVMIsAInlineAsm(LLVMGetCalledValue(instruction)))
    return false;
  LLVMValueRef callee = ir_callee(instruction);
  return !callee || (!LLVMIsDeclaration(callee) &&
                     LLVMGlobalGetValueType(callee) != LLVMGetCalledFunctionType(instruction));
}

static bool is_call_by_name(LLVMUseRef use) {
  LLVMValueRef user = LLVMGetUser(use);
  return LLVMIsACallInst(user) && !is_indirect_call(user) &&
         use == LLVMGetOperandUse(user, LLVMGetNumOperands(user) - 1);
}

static bool is_body_of_region(LLVMUseRef use) {
  return is_region(LLVMGetUser(use)) && use == LLVMGetOperandUse(LLVMGetUser(use), REGION_BODY);
}

bool is_address_taken(LLVMValueRef function) {
  EACH_USE (use, function)
    if (!is_call_by_name(use) && !is_body_of_region(use)) return true;
  return false;
}

CallGraph graph_build(LLVMModuleRef module) {
  CallGraph graph = {module};
  EACH_FUNCTION (function, module) {
    if (!LLVMIsDeclaration(function) && !is_kernel(function) && is_address_taken(function))
      values_add(&graph.address_taken, function);
    EACH_INSTRUCTION (instruction, function)
      if (is_indirect_call(instruction)) values_add(&graph.indirect_calls, instruction);
  }
  return graph;
}

void graph_free(CallGraph *graph) {
  VECTOR_FREE(&graph->address_taken);
  VECTOR_FREE(&graph->indirect_calls);
}

static bool fits(LLVMValueRef call, LLVMValueRef function) {
  unsigned arguments = LLVMGetNumArgOperands(call), parameters = LLVMCountParams(function);
  return ir_callee(call) == function || arguments == parameters ||
         (arguments > parameters && LLVMIsFunctionVarArg(LLVMGlobalGetValueType(function)));
}

Values graph_callees(const CallGraph *graph, LLVMValueRef instruction, Depth depth) {
  Values callees = {0};
  if (is_region(instruction)) {
    if (depth == INTO_REGIONS) values_add(&callees, LLVMGetOperand(instruction, REGION_BODY));
  } else if (is_indirect_call(instruction)) {
    FOR_EACH (function, &graph->address_taken) {
      if (fits(instruction, *function)) values_add(&callees, *function);
    }
  } else if (ir_callee(instruction)) {
    values_add(&callees, ir_callee(instruction));
  }
  return callees;
}

bool graph_may_call(const CallGraph *graph, LLVMValueRef instruction, const Table *functions) {
  Values callees = graph_callees(graph, instruction, AT_ONE_LEVEL);
  bool may = false;
  FOR_EACH (callee, &callees) may |= table_get(functions, *callee) != 0;
  VECTOR_FREE(&callees);
  return may;
}

static void note(Table *seen, Values *found, LLVMValueRef value) {
  if (table_get(seen, value)) return;
  table_set(seen, value, true);
  values_add(found, value);
}

static void note_variables(Table *seen, Values *found, LLVMValueRef user) {
  for (int i = 0, count = LLVMGetNumOperands(user); i < count; i++) {
    LLVMValueRef operand = LLVMGetOperand(user, i);
    if (LLVMIsAGlobalVariable(operand)) note(seen, found, operand);
    if (LLVMIsAConstantExpr(operand)) note_variables(seen, found, operand);
  }
}

Values graph_reach(const CallGraph *graph, LLVMValueRef function, Depth depth) {
  Table *seen = table_new();
  Values found = {0};
  for (size_t next = 0; function; function = next < found.count ? found.items[next++] : NULL) {
    if (!LLVMIsAFunction(function)) continue;
    EACH_INSTRUCTION (instruction, function) {
      note_variables(seen, &found, instruction);
      Values callees = graph_callees(graph, instruction, depth);
      FOR_EACH (callee, &callees) note(seen, &found, *callee);
      VECTOR_FREE(&callees);
    }
  }
  table_free(seen);
  return found;
}

bool graph_is_recursive(const CallGraph *graph, LLVMValueRef function) {
  Values reached = graph_reach(graph, function, AT_ONE_LEVEL);
  bool is_recursive = false;
  FOR_EACH (callee, &reached) is_recursive |= *callee == function;
  VECTOR_FREE(&reached);
  return is_recursive;
}

Table *graph_functions_reaching(const CallGraph *graph, bool (*passes)(LLVMValueRef instruction),
                                Depth depth) {
  Table *seen = table_new();
  Values found = {0};
  EACH_FUNCTION (function, graph->module)
    EACH_INSTRUCTION (instruction, function)
      if (passes(instruction)) note(seen, &found, function);
  for (size_t next = 0; next < found.count; next++) {
    LLVMValueRef function = found.items[next];
    EACH_USE (use, function)
      if (is_call_by_name(use) || (depth == INTO_REGIONS && is_body_of_region(use)))
        note(seen, &found, ir_function_of(LLVMGetUser(use)));
    if (is_kernel(function) || !is_address_taken(function)) continue;
    FOR_EACH (call, &graph->indirect_calls) {
      if (fits(*call, function)) note(seen, &found, ir_function_of(*call));
    }
  }
  VECTOR_FREE(&found);
  return seen;
}
