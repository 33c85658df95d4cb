// The address of a global variable is a device address wherever it is named, in code and in initial
// values alike (see wire/simulator.h). simulate_memory.c takes the tag off for each access.
//
//   @count = global i32 0              @count = global i32 0
//   @where = global ptr @count    ->   @where = global ptr (@count + SIM_DEVICE_TAG)
#include "ir/simulate.h"
#include "wire/simulator.h"

static LLVMValueRef tagged(LLVMValueRef variable) {
  LLVMValueRef tag = ir_int64(SIM_DEVICE_TAG);
  return LLVMConstGEP2(ir_int_type(8), variable, &tag, 1);
}

// A value cannot be replaced at once by one that is made from it.
static void tag_uses(LLVMModuleRef module, LLVMValueRef variable) {
  LLVMValueRef placeholder = LLVMAddGlobalInAddressSpace(
      module, ir_int_type(8), "", LLVMGetPointerAddressSpace(LLVMTypeOf(variable)));
  LLVMReplaceAllUsesWith(variable, placeholder);
  LLVMReplaceAllUsesWith(placeholder, tagged(variable));
  LLVMDeleteGlobal(placeholder);
}

#define EACH_ALIAS(alias, module)                                                                  \
  IR_EACH (LLVMValueRef, alias, LLVMGetFirstGlobalAlias(module), LLVMGetNextGlobalAlias)

// A symbol's own value has no tag, so an alias is kept only for the host to find.
static void bypass_aliases(LLVMModuleRef module) {
  EACH_ALIAS(alias, module)
  if (!LLVMIsAFunction(LLVMAliasGetAliasee(alias)))
    LLVMReplaceAllUsesWith(alias, LLVMAliasGetAliasee(alias));
}

static void untag_aliases(LLVMModuleRef module) {
  LLVMValueRef back = ir_int64(-SIM_DEVICE_TAG);
  EACH_ALIAS(alias, module) {
    LLVMValueRef target = LLVMAliasGetAliasee(alias);
    if (!LLVMIsAFunction(target))
      LLVMAliasSetAliasee(alias, LLVMConstGEP2(ir_int_type(8), target, &back, 1));
  }
}

static bool is_any(LLVMValueRef value) { return true; }

void simulate_globals(LLVMModuleRef module) {
  Values used = {0}, variables = {0};
  LLVMValueRef list = LLVMGetNamedGlobal(module, "llvm.compiler.used");
  bypass_aliases(module);
  if (list) ir_take_used_list(list, is_any, &used);
  FOR_EACH (entry, &used) *entry = ir_without_casts(*entry);
  EACH_GLOBAL (global, module)
    if (!LLVMIsDeclaration(global) && LLVMGetFirstUse(global)) values_add(&variables, global);
  FOR_EACH (variable, &variables) tag_uses(module, *variable);
  untag_aliases(module);
  FOR_EACH (entry, &used) *entry = LLVMConstPointerCast(*entry, ir_pointer_type());
  ir_add_used_list(module, "llvm.compiler.used", &used);
  VECTOR_FREE(&used);
  VECTOR_FREE(&variables);
}
