// Takes back the order to vectorize a `simd` loop where the optimizer would only warn that it has
// not: on a GPU, whose threads are its lanes; in the host's version of a kernel, which seldom runs;
// and in the CPU device's loop over the chunks of a combined construct.
//
//   br label %header, !llvm.loop !{..., !{"llvm.loop.vectorize.enable", i1 true}}
//   ->   br label %header, !llvm.loop !{..., !{"ferry.loop.simd"}}
#include "base/text.h"
#include "passes/ir.h"
#include "passes/pipeline.h"

#include <string.h>

static bool is_order_to_vectorize(LLVMValueRef hint) {
  unsigned length;
  if (!hint || !LLVMIsAMDNode(hint) || LLVMGetMDNodeNumOperands(hint) != 2 ||
      !LLVMGetOperand(hint, 0))
    return false;
  const char *name = LLVMGetMDString(LLVMGetOperand(hint, 0), &length);
  if (!name) return false;
  // `simdlen` and `safelen` give a width, which is an order too.
  if (strcmp(name, "llvm.loop.vectorize.width") == 0) return LLVMGetOperand(hint, 1) != ir_int32(1);
  return strcmp(name, "llvm.loop.vectorize.enable") == 0 && !LLVMIsNull(LLVMGetOperand(hint, 1));
}

static void drop_order(LLVMValueRef branch) {
  static const char note[] = "ferry.loop.simd";
  LLVMValueRef hints = LLVMGetMetadata(branch, ir_metadata_kind("llvm.loop"));
  for (unsigned i = 1; hints && i < LLVMGetMDNodeNumOperands(hints); i++) {
    if (!is_order_to_vectorize(LLVMGetOperand(hints, i))) continue;
    LLVMMetadataRef name = LLVMMDStringInContext2(ir_context(), note, strlen(note));
    LLVMReplaceMDNodeOperandWith(hints, i, LLVMMDNodeInContext2(ir_context(), &name, 1));
  }
}

static bool starts_region(LLVMValueRef function) {
  EACH_INSTRUCTION (instruction, function)
    if (ir_calls(instruction, "__kmpc_fork_call")) return true;
  return false;
}

static bool orders_in_vain(LLVMValueRef function) {
  static const char flag[] = "openmp-device";
  LLVMModuleRef module = LLVMGetGlobalParent(function);
  if (ir_is_for_nvidia(module) || ir_is_for_amd(module)) return true;
  return text_starts_with(ir_name(function), "__omp_offloading_") &&
         (!LLVMGetModuleFlag(module, flag, strlen(flag)) || starts_region(function));
}

void pass_vector_hints(LLVMModuleRef module) {
  EACH_FUNCTION (function, module) {
    if (!orders_in_vain(function)) continue;
    EACH_BLOCK (block, function) drop_order(LLVMGetBasicBlockTerminator(block));
  }
}
