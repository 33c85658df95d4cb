// Keeps both addresses of a long memmove generic. NVIDIA's code generator infers address spaces,
// and then leaves out a move whose two differ; release 23 crashes on one.
//
//   call @llvm.memmove(ptr %to, ptr %from, i64 %n)
// becomes
//   call @llvm.memmove(ptr (freeze %to), ptr (freeze %from), i64 %n)
#include "passes/ir.h"
#include "passes/pipeline.h"

// A shorter move of constant length becomes loads and stores, in any address space.
enum { SHORTEST_LOOP = 128, LENGTH_ARGUMENT = 2 };

static bool becomes_loop(LLVMValueRef move) {
  LLVMValueRef length = LLVMGetOperand(move, LENGTH_ARGUMENT);
  return !LLVMIsAConstantInt(length) || LLVMConstIntGetZExtValue(length) >= SHORTEST_LOOP;
}

static LLVMValueRef hidden(LLVMBuilderRef builder, LLVMValueRef address) {
  return LLVMBuildFreeze(builder, LLVMBuildPointerCast(builder, address, ir_pointer_type(), ""),
                         "");
}

static unsigned alignment_of(LLVMValueRef move, unsigned place) {
  LLVMAttributeRef alignment = ir_argument_attribute(move, place, "align");
  return alignment ? (unsigned)LLVMGetEnumAttributeValue(alignment) : 1;
}

static void make_generic(LLVMValueRef move) {
  LLVMBuilderRef builder = ir_before(move);
  LLVMValueRef to = hidden(builder, LLVMGetOperand(move, 0));
  LLVMValueRef from = hidden(builder, LLVMGetOperand(move, 1));
  LLVMBuildMemMove(builder, to, alignment_of(move, 0), from, alignment_of(move, 1),
                   LLVMGetOperand(move, LENGTH_ARGUMENT));
  LLVMInstructionEraseFromParent(move);
}

void pass_generic_moves(LLVMModuleRef module) {
  EACH_FUNCTION (function, module)
    EACH_INSTRUCTION (at, function)
      if (LLVMIsAMemMoveInst(at) && becomes_loop(at) && ir_is_for_real_nvidia(function))
        make_generic(at);
}
