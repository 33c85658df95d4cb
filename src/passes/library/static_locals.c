// Makes one thread initialize a static local, and the others wait for it. For NVIDIA clang lets
// every thread do it, and for AMD it calls functions in which lanes in lockstep would wait for
// ever.
//
//   if (guard == 0) { initialize; guard = 1; }
//   ->   if (__ferry_guard_claim(&state)) { initialize; __ferry_guard_release(&state); }
//        __ferry_guard_wait(&state);
//
// The same goes for the form with __cxa_guard_acquire and __cxa_guard_release.
#include "base/text.h"
#include "passes/clauses/tracing.h"
#include "passes/pipeline.h"

// The branch that `load` decides, whose first successor initializes.
static LLVMValueRef branch_on(LLVMValueRef load) {
  LLVMValueRef test = only_user(load);
  if (!test || !LLVMIsAICmpInst(test) || LLVMGetICmpPredicate(test) != LLVMIntEQ ||
      !LLVMIsNull(LLVMGetOperand(test, 1)) || !only_user(test))
    return NULL;
  return ir_is_branch(only_user(test)) ? only_user(test) : NULL;
}

// False if the guard has a use of an unknown kind.
static bool collect_users(LLVMValueRef guard, Values *users) {
  EACH_USE (use, guard) {
    LLVMValueRef user = LLVMGetUser(use);
    if (LLVMIsAConstantExpr(user)) {
      if (!collect_users(user, users)) return false;
    } else if ((LLVMIsALoadInst(user) && branch_on(user)) || LLVMIsAStoreInst(user) ||
               ir_calls(user, "__cxa_guard_acquire") || ir_calls(user, "__cxa_guard_release")) {
      values_add(users, user);
    } else {
      return false;
    }
  }
  return true;
}

// clang's guard may be one byte, which is too small for an atomic instruction.
static LLVMValueRef add_state(LLVMValueRef guard) {
  LLVMValueRef state = LLVMAddGlobalInAddressSpace(
      LLVMGetGlobalParent(guard), LLVMTypeOf(ir_int32(0)),
      string_format("%s_state", ir_name(guard)), LLVMGetPointerAddressSpace(LLVMTypeOf(guard)));
  LLVMSetInitializer(state, ir_int32(0));
  LLVMSetLinkage(state, LLVMGetLinkage(guard));
  LLVMSetVisibility(state, LLVMGetVisibility(guard));
  return LLVMConstPointerCast(state, ir_pointer_type());
}

static void claim_and_wait(LLVMValueRef load, LLVMValueRef state) {
  LLVMValueRef test = only_user(load);
  LLVMValueRef join = LLVMGetFirstInstruction(LLVMGetSuccessor(branch_on(load), 1));
  while (LLVMIsAPHINode(join)) join = LLVMGetNextInstruction(join);
  LLVMValueRef wait =
      ir_call(ir_before(join), ir_void_type(), "__ferry_guard_wait", ARGUMENTS(state));
  ir_add_attribute(ir_callee(wait), "convergent");
  ir_replace(test,
             ir_call(ir_before(test), LLVMTypeOf(test), "__ferry_guard_claim", ARGUMENTS(state)));
  LLVMInstructionEraseFromParent(load);
}

static void rewrite(LLVMValueRef user, LLVMValueRef state) {
  if (LLVMIsALoadInst(user))
    claim_and_wait(user, state);
  else if (ir_calls(user, "__cxa_guard_acquire"))
    ir_replace(user, ir_int32(1));
  else
    ir_replace(user,
               ir_call(ir_before(user), ir_void_type(), "__ferry_guard_release", ARGUMENTS(state)));
}

void pass_static_locals(LLVMModuleRef module) {
  EACH_GLOBAL (guard, module) {
    if (!text_starts_with(ir_name(guard), "_ZGVZ") || LLVMIsDeclaration(guard)) continue;
    Values users = {0};
    if (collect_users(guard, &users) && users.count) {
      LLVMValueRef state = add_state(guard);
      FOR_EACH (user, &users) rewrite(*user, state);
    }
    VECTOR_FREE(&users);
  }
}
