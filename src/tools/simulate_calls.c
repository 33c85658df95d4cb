// The stand-in for `llvm.nvvm.membar.gl` is `__sim_llvm_nvvm_membar_gl`, and so on. A function that
// the program defines keeps its code, unless there is a `__sim_instead_of_NAME`.
#include "base/text.h"
#include "tools/simulate.h"

#include <string.h>

#define PREFIX "__sim_"

// Returns whether there is a stand-in.
static bool replace(LLVMValueRef function, const char *prefix, LLVMModuleRef stand_ins) {
  char *name = ir_format("%s%s", prefix, ir_name(function));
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

static const char *first_user(LLVMValueRef value) {
  LLVMValueRef user = LLVMGetUser(LLVMGetFirstUse(value));
  if (LLVMIsAInstruction(user))
    return ir_name(LLVMGetBasicBlockParent(LLVMGetInstructionParent(user)));
  return LLVMIsAGlobalValue(user) || !LLVMGetFirstUse(user) ? ir_name(user) : first_user(user);
}

static _Noreturn void refuse_undefined(LLVMValueRef value) {
  ir_die(
      error_advise(error_new(ERROR_INVALID, "undefined reference to '%s' in device code, from %s",
                             ir_name(value), first_user(value)),
                   "define it between `declare target` directives, and link that file"));
}

static _Noreturn void refuse_unknown(const char *what, const char *user) {
  ir_die(error_advise(
      error_new(ERROR_UNAVAILABLE, "the simulator lacks %s, which %s uses", what, user),
      "run this code on a GPU"));
}

static bool belongs_to_the_gpu(const char *name) {
  static const char *const prefixes[] = {"llvm.nvvm.", "llvm.amdgcn.", "__nv_", "__ocml_",
                                         "__ockl_"};
  for (size_t i = 0; i < COUNT_OF(prefixes); i++)
    if (text_starts_with(name, prefixes[i])) return true;
  return false;
}

static bool is_needed(LLVMValueRef value) {
  return LLVMIsDeclaration(value) && LLVMGetFirstUse(value) &&
         !text_starts_with(ir_name(value), PREFIX);
}

// An undefined weak symbol is null, whatever the host's libraries define.
static void resolve_missing(LLVMValueRef value) {
  if (LLVMGetLinkage(value) != LLVMExternalWeakLinkage) refuse_undefined(value);
  LLVMReplaceAllUsesWith(value, LLVMConstNull(LLVMTypeOf(value)));
}

static void resolve(LLVMValueRef function, LLVMModuleRef stand_ins) {
  if (replace(function, PREFIX, stand_ins)) return;
  const char *name = ir_name(function);
  if (belongs_to_the_gpu(name)) refuse_unknown(name, first_user(function));
  if (!text_starts_with(name, "llvm.")) resolve_missing(function);
}

static void refuse_assembly(LLVMValueRef function) {
  EACH_INSTRUCTION (instruction, function) {
    if (!LLVMIsACallInst(instruction) || !LLVMIsAInlineAsm(LLVMGetCalledValue(instruction)))
      continue;
    size_t length;
    const char *text = LLVMGetInlineAsmAsmString(LLVMGetCalledValue(instruction), &length);
    if (length)
      refuse_unknown(ir_format("the inline assembly \"%.*s\"", (int)MIN(length, 60), text),
                     ir_name(function));
  }
}

// The stand-ins and the host's code generator call the host's C library, and must not get a
// function of the program's that has the same name.
static void set_apart(LLVMValueRef function) {
  if (LLVMGetLinkage(function) != LLVMInternalLinkage) return;
  char *name = ir_format("%s.device", ir_name(function));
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
  EACH_GLOBAL (global, simulation->module)
    if (is_needed(global)) resolve_missing(global);
  EACH_FUNCTION (function, simulation->module) {
    refuse_assembly(function);
    if (is_needed(function))
      resolve(function, stand_ins);
    else if (!LLVMIsDeclaration(function))
      replace(function, PREFIX "instead_of_", stand_ins);
  }
  EACH_FUNCTION (function, simulation->module) set_apart(function);
  link_as_needed(simulation->module, stand_ins);
}
