#include "passes/lower/kernel.h"

#include "wire/lowering.h"

#include <string.h>

static const char *const mode_names[MODE_COUNT] = {"", "serial", "spmd", "state-machine"};
static const char *const runner_names[] = {"ferry.main", "ferry.every", "ferry.first"};

Mode kernel_mode(LLVMValueRef function) {
  const char *name = ir_string_attribute(function, MODE_ATTRIBUTE);
  for (Mode mode = SERIAL; name && mode < MODE_COUNT; mode++)
    if (strcmp(name, mode_names[mode]) == 0) return mode;
  return NOT_LOWERED;
}

void kernel_set_mode(LLVMValueRef kernel, Mode mode) {
  ir_set_string_attribute(kernel, MODE_ATTRIBUTE, mode_names[mode]);
}

// Where all threads run the program's code from the start, they are as in a parallel region.
uint32_t kernel_context(LLVMValueRef function) {
  const char *number = ir_string_attribute(function, CONTEXT_ATTRIBUTE);
  return number ? strtoul(number, NULL, 10) : 1 << CONTEXT_LEVEL_SHIFT | CONTEXT_WHOLE_BLOCK;
}

static void add_listed_functions(LLVMModuleRef module, const char *name, Values *functions) {
  LLVMValueRef list = LLVMGetNamedGlobal(module, name), entry;
  for (unsigned i = 0; list && (entry = LLVMGetAggregateElement(LLVMGetInitializer(list), i));
       i++) {
    LLVMValueRef function = LLVMIsAFunction(ir_without_casts(LLVMGetAggregateElement(entry, 1)));
    if (function && !LLVMIsDeclaration(function)) values_add(functions, function);
  }
}

Values entry_points_of(LLVMModuleRef module) {
  Values functions = {0};
  EACH_FUNCTION (function, module)
    if (is_kernel(function) && !LLVMIsDeclaration(function)) values_add(&functions, function);
  add_listed_functions(module, "llvm.global_ctors", &functions);
  add_listed_functions(module, "llvm.global_dtors", &functions);
  return functions;
}

Table *state_machine_functions(const CallGraph *graph) {
  Table *functions = table_new();
  EACH_FUNCTION (kernel, graph->module) {
    if (kernel_mode(kernel) != STATE_MACHINE) continue;
    Values reached = graph_reach(graph, kernel, AT_ONE_LEVEL);
    FOR_EACH (function, &reached) table_set(functions, *function, true);
    table_set(functions, kernel, true);
    VECTOR_FREE(&reached);
  }
  return functions;
}

void mark_runner(LLVMValueRef instruction, Runner runner) {
  LLVMMetadataRef empty = LLVMMDNodeInContext2(ir_context(), NULL, 0);
  LLVMSetMetadata(instruction, ir_metadata_kind(runner_names[runner]),
                  LLVMMetadataAsValue(ir_context(), empty));
}

bool has_runner(LLVMValueRef instruction, Runner runner) {
  return LLVMGetMetadata(instruction, ir_metadata_kind(runner_names[runner]));
}

LLVMValueRef add_shared_variable(LLVMModuleRef module, LLVMTypeRef type, const char *name) {
  LLVMValueRef variable = LLVMAddGlobalInAddressSpace(module, type, name, SHARED_SPACE);
  LLVMSetLinkage(variable, LLVMInternalLinkage);
  LLVMSetInitializer(variable, LLVMGetUndef(type));
  return variable;
}

LLVMValueRef build_thread_id(LLVMBuilderRef builder) {
  LLVMModuleRef module = LLVMGetGlobalParent(LLVMGetBasicBlockParent(LLVMGetInsertBlock(builder)));
  const char *name =
      ir_is_for_amd(module) ? "llvm.amdgcn.workitem.id.x" : "llvm.nvvm.read.ptx.sreg.tid.x";
  return ir_call(builder, ir_int_type(32), name, NULL, 0);
}

LLVMValueRef build_own_element(LLVMBuilderRef builder, LLVMValueRef array) {
  return LLVMBuildInBoundsGEP2(builder, LLVMGlobalGetValueType(array), array,
                               ARGUMENTS(ir_int32(0), build_thread_id(builder)), "");
}
