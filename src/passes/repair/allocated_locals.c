// Makes a local of one that has an `allocate` directive or clause. clang makes it a global, which
// all threads and all calls share. On a GPU the allocator is only a hint of where it may be.
//
//   @x = internal global i64 poison   ->   %x = alloca i64
//
// One of the team's own memory stays there, as programs in CUDA's style expect, unless it belongs
// to the iterations of a loop that the team's threads share.
#include "passes/analysis/waits.h"
#include "passes/pipeline.h"

// Returns false if `value` is used outside `*function`, which starts as NULL.
static bool find_only_function(LLVMValueRef value, LLVMValueRef *function) {
  EACH_USE (use, value) {
    LLVMValueRef user = LLVMGetUser(use);
    if (LLVMIsAConstantExpr(user) && find_only_function(user, function)) continue;
    if (!LLVMIsAInstruction(user) || (*function && *function != ir_function_of(user))) return false;
    *function = ir_function_of(user);
  }
  return true;
}

static bool only_runs_iterations(LLVMValueRef function) {
  bool has_loop = false;
  EACH_INSTRUCTION (instruction, function) {
    if (waits_for_others(instruction) && !ir_calls(instruction, "__kmpc_critical")) return false;
    has_loop |= ir_calls(instruction, "__kmpc_for_static_init") ||
                ir_calls(instruction, "__kmpc_distribute_static_init") ||
                ir_calls(instruction, "__kmpc_dispatch_init");
  }
  return has_loop;
}

// The program sees it through a generic pointer.
static void make_local(LLVMValueRef global, LLVMValueRef function) {
  LLVMValueRef address = ir_add_variable(function, LLVMGlobalGetValueType(global));
  LLVMValueRef variable = ir_variable_at(address);
  LLVMSetAlignment(variable, MAX(LLVMGetAlignment(variable), LLVMGetAlignment(global)));
  ir_expand_constant_users(global);
  if (LLVMTypeOf(global) == ir_pointer_type()) LLVMReplaceAllUsesWith(global, address);
  EACH_USE (use, global)
    if (LLVMIsAAddrSpaceCastInst(LLVMGetUser(use))) ir_replace(LLVMGetUser(use), address);
  if (!LLVMGetFirstUse(global)) LLVMDeleteGlobal(global);
}

void pass_allocated_locals(LLVMModuleRef module) {
  EACH_GLOBAL (global, module) {
    LLVMValueRef function = NULL;
    if (LLVMGetLinkage(global) != LLVMInternalLinkage ||
        !LLVMIsPoison(LLVMGetInitializer(global)) || !find_only_function(global, &function) ||
        !function)
      continue;
    if (!is_shared_variable(global) || only_runs_iterations(function)) make_local(global, function);
  }
}
