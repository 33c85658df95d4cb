// The stand-in for `llvm.nvvm.membar.gl` is `__sim_llvm_nvvm_membar_gl`, and so on. A function that
// the program defines keeps its code.
#include "base/text.h"
#include "ir/simulate.h"
#include "passes/check/linkable.h"

#include <string.h>

#define PREFIX "__sim_"

// Returns whether there is a stand-in.
static bool replace(LLVMValueRef function, LLVMModuleRef stand_ins) {
  char *name = string_format(PREFIX "%s", ir_name(function));
  for (char *dot = name; (dot = strchr(dot, '.'));) *dot = '_';
  bool exists = LLVMGetNamedFunction(stand_ins, name);
  if (exists) {
    LLVMReplaceAllUsesWith(function, LLVMAddFunction(LLVMGetGlobalParent(function), name,
                                                     LLVMGlobalGetValueType(function)));
    LLVMDeleteFunction(function);
  }
  free(name);
  return exists;
}

static void refuse_unknown(Refusals *refusals, LLVMValueRef culprit, const char *what) {
  refusals_add(refusals, culprit,
               error_advise(error_new(ERROR_UNAVAILABLE, "the simulator lacks %s", what),
                            "run this code on a GPU"));
}

static bool is_needed(LLVMValueRef value) {
  return LLVMIsDeclaration(value) && LLVMGetFirstUse(value) &&
         !text_starts_with(ir_name(value), PREFIX);
}

// The host's libraries define nothing for device code. The link has been checked, so what is still
// missing is the vendor's, or is weak and thus null, or is named only by code that cannot run.
static void resolve_missing(Refusals *refusals, LLVMValueRef value) {
  const char *name = ir_name(value);
  if (is_vendor_function(name) || text_starts_with(name, "__nvvm_") ||
      text_starts_with(name, "llvm.nvvm.") || text_starts_with(name, "llvm.amdgcn."))
    refuse_unknown(refusals, value, name);
  else if (!text_starts_with(name, "llvm."))
    LLVMReplaceAllUsesWith(value, LLVMConstNull(LLVMTypeOf(value)));
}

static void refuse_assembly(Refusals *refusals, LLVMValueRef function) {
  EACH_INSTRUCTION (instruction, function) {
    if (!LLVMIsACallInst(instruction) || !LLVMIsAInlineAsm(LLVMGetCalledValue(instruction)))
      continue;
    size_t length;
    const char *text = LLVMGetInlineAsmAsmString(LLVMGetCalledValue(instruction), &length);
    if (length)
      refuse_unknown(refusals, instruction,
                     text_format("the inline assembly \"%.*s\"", (int)MIN(length, 60), text).chars);
  }
}

// The stand-ins and the host's code generator call the host's C library, and must not get a
// function of the program's that has the same name.
static void set_apart(LLVMValueRef function) {
  if (LLVMGetLinkage(function) != LLVMInternalLinkage) return;
  char *name = string_format("%s.device", ir_name(function));
  ir_rename(function, name);
  free(name);
}

// Only the stand-ins that are used get linked, and only those then get compiled.
static void link_as_needed(LLVMModuleRef module, LLVMModuleRef stand_ins) {
  EACH_FUNCTION (function, stand_ins)
    if (text_starts_with(ir_name(function), PREFIX))
      LLVMSetLinkage(function, LLVMLinkOnceODRLinkage);
  ir_link(module, stand_ins);
}

void simulate_calls(const Simulation *simulation, LLVMModuleRef stand_ins) {
  Refusals refusals = {0};
  EACH_GLOBAL (global, simulation->module)
    if (is_needed(global)) resolve_missing(&refusals, global);
  EACH_FUNCTION (function, simulation->module) {
    refuse_assembly(&refusals, function);
    if (is_needed(function) && !replace(function, stand_ins)) resolve_missing(&refusals, function);
  }
  refusals_conclude(&refusals);
  EACH_FUNCTION (function, simulation->module) set_apart(function);
  link_as_needed(simulation->module, stand_ins);
}
