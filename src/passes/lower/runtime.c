// Inlines the device runtime into the program, so that the later steps see plain code, and the
// functions that the compiler hands to the runtime are called by name.
//
//   call @__kmpc_nvptx_parallel_reduce_nowait_v2(..., ptr %list, ptr @shuffle, ptr @gather)
//   ->   loops round `call @shuffle(ptr %list, ...)`, and `call @gather(ptr %list, ...)`
#include "passes/lower/runtime.h"

#include "base/text.h"
#include "passes/analysis/waits.h"
#include "passes/lower/kernel.h"
#include "passes/normalize/stamp.h"
#include "passes/pipeline.h"

static const char *const held_functions[] = {
    "__ferry_run_in_block",   "__ferry_run_nested",       "__ferry_run_anywhere",
    "__ferry_start_workers",  "__ferry_dismiss_workers",  "__ferry_start_reducing",
    "__ferry_reset_controls", "__ferry_inherit_controls", "__ferry_restore_controls",
    "__ferry_heap_borrow",    "__ferry_heap_return",      "__ferry_heap_push",
    "__ferry_heap_start_in",  "__ferry_heap_depth",       "__ferry_heap_pop_to",
    "__ferry_sync_block",     "__kmpc_alloc_shared",      "__kmpc_free_shared",
};

static void set_linkage_of_held(LLVMModuleRef module, LLVMLinkage linkage) {
  for (size_t i = 0; i < COUNT_OF(held_functions); i++) {
    LLVMValueRef function = LLVMGetNamedFunction(module, held_functions[i]);
    if (function && !LLVMIsDeclaration(function)) LLVMSetLinkage(function, linkage);
  }
}

// OpenMPOpt has been at such code, and what it has dropped is gone.
static void refuse_unprepared_calls(LLVMModuleRef module, const char *name) {
  Values calls = ir_calls_of(module, name);
  FOR_EACH (call, &calls) {
    if (ir_string_attribute(ir_function_of(*call), STAMP_ATTRIBUTE)) continue;
    ir_die_at(*call,
              error_advise(error_new(ERROR_INVALID, "this GPU code was compiled without "
                                                    "Ferry's passes, or by an earlier Ferry"),
                           "compile its file again with ferry cc, or with `ferry flags`"));
  }
  VECTOR_FREE(&calls);
}

// The runtime's own waits, as for the host's answer to a printf, hand nothing between threads.
static bool program_waits(LLVMValueRef instruction) {
  return waits_for_others(instruction) &&
         ir_string_attribute(ir_function_of(instruction), STAMP_ATTRIBUTE);
}

static void mark_waiting_functions(LLVMModuleRef module) {
  CallGraph graph = graph_build(module);
  Table *waiting = graph_functions_reaching(&graph, program_waits, INTO_REGIONS);
  EACH_FUNCTION (function, module)
    if (table_get(waiting, function)) ir_set_string_attribute(function, WAITS_ATTRIBUTE, "");
  table_free(waiting);
  graph_free(&graph);
}

// AMD's compiler has noted which hidden arguments each function does without. Lowering adds uses.
static void forget_unused_inputs(LLVMValueRef function) {
  unsigned count = LLVMGetAttributeCountAtIndex(function, LLVMAttributeFunctionIndex), length;
  LLVMAttributeRef attributes[count + 1];
  LLVMGetAttributesAtIndex(function, LLVMAttributeFunctionIndex, attributes);
  for (unsigned i = 0; i < count; i++) {
    if (!LLVMIsStringAttribute(attributes[i])) continue;
    const char *key = LLVMGetStringAttributeKind(attributes[i], &length);
    if (text_starts_with(key, "amdgpu-no-"))
      LLVMRemoveStringAttributeAtIndex(function, LLVMAttributeFunctionIndex, key, length);
  }
}

// The host cannot reach them, and with -g ptxas fails on one that is exported but unused.
static void hide_shared_variables(LLVMModuleRef module) {
  EACH_GLOBAL (variable, module)
    if (is_shared_variable(variable) && !LLVMIsDeclaration(variable))
      LLVMSetLinkage(variable, LLVMInternalLinkage);
}

// From release 23 on, the inliner asks the machine whether a callee's features fit its caller's.
// Without one it wants them equal, and the runtime is built for any processor.
static void inline_runtime(LLVMModuleRef module) {
  const char *triple = LLVMGetTarget(module), *processor = NULL;
  EACH_FUNCTION (function, module)
    if (!processor && ir_string_attribute(function, STAMP_ATTRIBUTE))
      processor = ir_string_attribute(function, "target-cpu");
  LLVMTargetMachineRef machine =
      ir_machine(triple, processor ? processor : "", "", LLVMCodeGenLevelDefault);
  ir_run_passes(module, "always-inline,globaldce", machine);
  LLVMDisposeTargetMachine(machine);
}

void pass_runtime(LLVMModuleRef module) {
  hide_shared_variables(module);
  set_linkage_of_held(module, LLVMExternalLinkage);
  ir_run_passes(module, "globaldce", NULL);
  refuse_unprepared_calls(module, KERNEL_START);
  refuse_unprepared_calls(module, "__kmpc_parallel_51");
  refuse_unprepared_calls(module, "__kmpc_parallel_60");
  mark_waiting_functions(module);
  EACH_FUNCTION (function, module) forget_unused_inputs(function);
  inline_runtime(module);
}

void runtime_release(LLVMModuleRef module) {
  set_linkage_of_held(module, LLVMInternalLinkage);
  ir_run_passes(module, "globaldce", NULL);
  inline_runtime(module);
}
