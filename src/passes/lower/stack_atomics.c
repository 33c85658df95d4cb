// A GPU has no atomic operations on a thread's stack, and needs none, since no other thread gets
// there. One whose address may be on the stack tests for that.
//
//   %old = atomicrmw add ptr %count, i32 1   ->   if (is on the stack) a plain load, add and store
//                                                 else the atomicrmw
#include "passes/analysis/origins.h"
#include "passes/lower/kernel.h"
#include "passes/pipeline.h"

static bool is_off_the_stack(LLVMValueRef object) {
  unsigned space = LLVMGetPointerAddressSpace(LLVMTypeOf(object));
  if (space == GLOBAL_SPACE || space == SHARED_SPACE || LLVMIsAGlobalVariable(object)) return true;
  return LLVMIsAArgument(object) && is_kernel(LLVMGetParamParent(object));
}

static void guard(LLVMValueRef atomic) {
  LLVMBasicBlockRef before = LLVMGetInstructionParent(atomic), usual = ir_split_before(atomic);
  LLVMValueRef next = LLVMGetNextInstruction(atomic);
  LLVMBasicBlockRef after = ir_split_before(next), plain = ir_add_block(ir_function_of(atomic));
  LLVMValueRef twin = LLVMInstructionClone(atomic);
  LLVMInsertIntoBuilder(ir_at_end(plain), twin);
  LLVMBuildBr(ir_at_end(plain), after);
  LLVMValueRef old = LLVMBuildPhi(ir_before(next), LLVMTypeOf(atomic), "");
  LLVMReplaceAllUsesWith(atomic, old);
  LLVMAddIncoming(old, (LLVMValueRef[]){atomic, twin}, (LLVMBasicBlockRef[]){usual, plain}, 2);

  LLVMValueRef jump = LLVMGetBasicBlockTerminator(before);
  LLVMBuilderRef builder = ir_before(jump);
  const char *test =
      ir_is_for_amd(ir_module_of(atomic)) ? "llvm.amdgcn.is.private" : "llvm.nvvm.isspacep.local";
  LLVMValueRef address =
      LLVMBuildPointerCast(builder, ir_accessed_address(atomic), ir_pointer_type(), "");
  LLVMBuildCondBr(builder, ir_call(builder, ir_int_type(1), test, &address, 1), plain, usual);
  LLVMInstructionEraseFromParent(jump);
  ir_make_plain(twin);
}

static void make_safe(LLVMValueRef atomic) {
  Origins origins = origins_of(ir_module_of(atomic), ir_accessed_address(atomic));
  bool is_always = true, is_never = true;
  FOR_EACH (object, &origins.objects) {
    is_always &= LLVMIsAAllocaInst(*object) != NULL;
    is_never &= is_off_the_stack(*object);
  }
  VECTOR_FREE(&origins.objects);
  if (is_never || is_off_the_stack(ir_accessed_address(atomic))) return;
  is_always ? ir_make_plain(atomic) : guard(atomic);
}

void pass_stack_atomics(LLVMModuleRef module) {
  Values atomics = {0};
  bool has_stack = false;
  EACH_FUNCTION (function, module) {
    EACH_INSTRUCTION (instruction, function) {
      has_stack |= LLVMIsAAllocaInst(instruction) != NULL;
      if (LLVMIsAAtomicRMWInst(instruction) || LLVMIsAAtomicCmpXchgInst(instruction))
        values_add(&atomics, instruction);
    }
  }
  if (!has_stack) atomics.count = 0;
  FOR_EACH (atomic, &atomics) make_safe(*atomic);
  VECTOR_FREE(&atomics);
}
