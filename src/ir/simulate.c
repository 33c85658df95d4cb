#include "ir/simulate.h"

#include "base/text.h"
#include "passes/check/source_line.h"
#include "passes/pipeline.h"
#include "wire/simulator.h"

#include <llvm-c/Analysis.h>
#include <llvm-c/Comdat.h>
#include <llvm-c/Support.h>
#include <string.h>

LLVMValueRef simulate_string(LLVMModuleRef module, const char *text) {
  LLVMValueRef value = LLVMConstStringInContext(ir_context(), text, strlen(text), false);
  LLVMValueRef string = LLVMAddGlobal(module, LLVMTypeOf(value), "");
  LLVMSetInitializer(string, value);
  LLVMSetGlobalConstant(string, true);
  LLVMSetLinkage(string, LLVMPrivateLinkage);
  LLVMSetAlignment(string, 1);
  return string;
}

LLVMValueRef simulate_source_line(LLVMValueRef instruction) {
  LLVMModuleRef module = LLVMGetGlobalParent(ir_function_of(instruction));
  Text line = source_line_of(instruction), name = text_format("__sim_line.%s", line.chars);
  LLVMValueRef string = LLVMGetNamedGlobal(module, name.chars);
  if (!string) ir_rename(string = simulate_string(module, line.chars), name.chars);
  return string;
}

// clang keeps a static variable alive through another that holds its address.
static bool is_ordinary_variable(LLVMValueRef value) {
  if (!LLVMIsAGlobalVariable(value) || is_shared_variable(value)) return false;
  return LLVMIsDeclaration(value) ||
         !is_shared_variable(ir_without_casts(LLVMGetInitializer(value)));
}

// The lists of what is used kept functions and shared variables for the optimizer, which has now
// finished. The host may still look for the other variables. flang makes several such lists.
static void shorten_used_lists(LLVMModuleRef module) {
  Values kept = {0};
  EACH_GLOBAL (list, module)
    if (LLVMGetLinkage(list) == LLVMAppendingLinkage)
      ir_take_used_list(list, is_ordinary_variable, &kept);
  ir_add_used_list(module, "llvm.compiler.used", &kept);
  VECTOR_FREE(&kept);
}

static void drop_unused_functions(LLVMModuleRef module) {
  shorten_used_lists(module);
  EACH_FUNCTION (function, module) {
    if (LLVMIsDeclaration(function) || is_kernel(function)) continue;
    LLVMSetComdat(function, NULL);
    LLVMSetLinkage(function, LLVMInternalLinkage);
  }
  EACH_GLOBAL (global, module)
    if (LLVMGetLinkage(global) == LLVMLinkOnceODRLinkage)
      LLVMSetLinkage(global, LLVMWeakODRLinkage);
  ir_run_passes(module, "globaldce", NULL);
}

// A GPU's code generator passes variadic arguments in a buffer, and its va_arg expects that.
static void pack_variadic_arguments(LLVMModuleRef module) {
  const char *const options[] = {"ferry-ir", "-expand-variadics-override=lowering"};
  LLVMParseCommandLineOptions(COUNT_OF(options), options, NULL);
  ir_run_passes(module, "expand-variadics", NULL);
}

static void take_target_of(LLVMModuleRef module, LLVMModuleRef host) {
  LLVMSetTarget(module, LLVMGetTarget(host));
  LLVMSetDataLayout(module, LLVMGetDataLayoutStr(host));
}

// A frame that is larger than the stack's guard must touch each page on its way down.
static void set_host_attributes(LLVMModuleRef module) {
  static const char *const dropped[] = {"target-cpu", "target-features", "tune-cpu"};
  static const char probe[] = "probe-stack", how[] = "inline-asm";
  LLVMAttributeRef probes =
      LLVMCreateStringAttribute(ir_context(), probe, strlen(probe), how, strlen(how));
  EACH_FUNCTION (function, module) {
    if (LLVMIsDeclaration(function)) continue;
    for (size_t i = 0; i < COUNT_OF(dropped); i++)
      LLVMRemoveStringAttributeAtIndex(function, LLVMAttributeFunctionIndex, dropped[i],
                                       strlen(dropped[i]));
    LLVMAddAttributeAtIndex(function, LLVMAttributeFunctionIndex, probes);
  }
}

// The host writes a variable in constant memory, though device code cannot.
static void make_writable_for_host(LLVMModuleRef module) {
  EACH_GLOBAL (global, module)
    if (LLVMIsExternallyInitialized(global)) LLVMSetGlobalConstant(global, false);
}

static void describe_image(const Simulation *simulation) {
  LLVMValueRef fields[] = {ir_int32(SIM_VERSION), ir_int32(simulation->is_amd ? 64 : 32),
                           ir_int32(simulation->shared_size),
                           ir_int32(simulation->shared_alignment)};
  _Static_assert(COUNT_OF(fields) * sizeof(uint32_t) == sizeof(SimImage), "one for each field");
  add_constant(simulation->module, SIM_IMAGE_SYMBOL, fields, COUNT_OF(fields));
}

static bool is_for_amd(LLVMModuleRef module, const char *path) {
  const char *triple = LLVMGetTarget(module);
  if (text_starts_with(triple, "amdgcn")) return true;
  if (text_starts_with(triple, "nvptx64")) return false;
  ir_die(error_new(ERROR_INVALID, "%s is for '%s', which is not a GPU", path, triple));
}

void tool_simulate(char **arguments) {
  LLVMModuleRef module = ir_read(arguments[0]), stand_ins = ir_read_lazily(arguments[1]);
  bool optimizes = strcmp(arguments[3], "0") != 0;
  LLVMTargetMachineRef host = ir_machine(LLVMGetTarget(stand_ins), "", "",
                                         optimizes ? LLVMCodeGenLevelLess : LLVMCodeGenLevelNone);
  Simulation simulation = {module, is_for_amd(module, arguments[0])};

  pass_linkable(module); // not every link has Ferry's passes
  simulate_constructors(&simulation);
  drop_unused_functions(module);
  pack_variadic_arguments(module);
  take_target_of(module, stand_ins);
  simulate_kernels(&simulation);
  simulate_shared_memory(&simulation);
  simulate_memory(&simulation);
  simulate_scheduling(&simulation);
  simulate_debugging(&simulation);
  simulate_calls(&simulation, stand_ins);
  make_writable_for_host(module);
  describe_image(&simulation);
  set_host_attributes(module);

  char *reason;
  if (LLVMVerifyModule(module, LLVMReturnStatusAction, &reason))
    ir_die(error_new(ERROR_INVALID, "the simulator cannot run this device code: %s", reason));
  if (optimizes)
    ir_run_passes(module, "always-inline,globaldce,function(scalarizer<load-store>,early-cse)",
                  host);
  ir_emit(module, host, LLVMObjectFile, arguments[2]);
}
