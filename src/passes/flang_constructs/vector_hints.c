// Drops the order to vectorize that flang gives a `simd` loop. A GPU's threads are its lanes, and
// the optimizer would warn of each loop that it has left as it was.
//
//   br label %header, !llvm.loop !{..., !{"llvm.loop.vectorize.enable", i1 true}}   ->   br ...
#include "passes/ir.h"
#include "passes/pipeline.h"

#include <string.h>

static bool is_order_to_vectorize(LLVMValueRef hint) {
  unsigned length;
  if (!LLVMIsAMDNode(hint) || !LLVMGetMDNodeNumOperands(hint) || !LLVMGetOperand(hint, 0))
    return false;
  const char *name = LLVMGetMDString(LLVMGetOperand(hint, 0), &length);
  return name && strcmp(name, "llvm.loop.vectorize.enable") == 0;
}

static void drop_order(LLVMValueRef branch) {
  LLVMValueRef hints = LLVMGetMetadata(branch, ir_metadata_kind("llvm.loop"));
  for (unsigned i = 1; hints && i < LLVMGetMDNodeNumOperands(hints); i++)
    if (is_order_to_vectorize(LLVMGetOperand(hints, i)))
      LLVMSetMetadata(branch, ir_metadata_kind("llvm.loop"), NULL);
}

void pass_vector_hints(LLVMModuleRef module) {
  if (!ir_is_from(module, "flang")) return;
  EACH_FUNCTION (function, module)
    EACH_BLOCK (block, function) drop_order(LLVMGetBasicBlockTerminator(block));
}
