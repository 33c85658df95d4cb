// Makes ordinary locals of those that clang has put where other threads could reach them. It does
// that to each whose address is taken, which hides it from the optimizer, and yet misses some that
// threads do share. The link decides anew, for those that are left: see lower/variables.h.
//
//   %row = call ptr @__kmpc_alloc_shared(i64 256)      ->   %row = alloca [256 x i8], align 16
//   call void @__kmpc_free_shared(ptr %row, i64 256)
#include "passes/ir.h"
#include "passes/pipeline.h"

enum { USUAL_ALIGNMENT = 16 };

// clang says nothing of a greater alignment, except where it relies on one.
static unsigned alignment_relied_on(LLVMValueRef address) {
  unsigned most = USUAL_ALIGNMENT;
  EACH_USE (use, address) {
    LLVMValueRef user = LLVMGetUser(use);
    if (ir_accessed_address(user) == address) most = MAX(most, LLVMGetAlignment(user));
    if (LLVMIsAGetElementPtrInst(user)) most = MAX(most, alignment_relied_on(user));
    for (unsigned place = 0; LLVMIsACallInst(user) && place < LLVMGetNumArgOperands(user);
         place++) {
      LLVMAttributeRef aligned = ir_argument_attribute(user, place, "align");
      if (aligned && LLVMGetOperand(user, place) == address)
        most = MAX(most, LLVMGetEnumAttributeValue(aligned));
    }
  }
  return most;
}

static void make_local(LLVMValueRef call) {
  EACH_USE (use, call)
    if (ir_calls(LLVMGetUser(use), "__kmpc_free_shared"))
      LLVMInstructionEraseFromParent(LLVMGetUser(use));
  uint64_t size = LLVMConstIntGetZExtValue(LLVMGetOperand(call, 0));
  LLVMValueRef address =
      ir_add_variable(ir_function_of(call), LLVMArrayType2(ir_int_type(8), size));
  LLVMValueRef variable = ir_variable_at(address);
  LLVMSetAlignment(variable, alignment_relied_on(call));
  ir_rename(variable, ir_name(call));
  ir_replace(call, address);
}

void pass_locals(LLVMModuleRef module) {
  Values calls = ir_calls_of(module, "__kmpc_alloc_shared");
  FOR_EACH (call, &calls) {
    if (LLVMIsAConstantInt(LLVMGetOperand(*call, 0))) make_local(*call);
  }
  VECTOR_FREE(&calls);
}
