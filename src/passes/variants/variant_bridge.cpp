#include "passes/variants/variant_bridge.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/KnownBits.h>
#include <llvm/Transforms/Utils/Cloning.h>

using namespace llvm;

// clang 19 says in annotations which functions are kernels, and what their limits are.
LLVMValueRef ir_copy_kernel(LLVMValueRef kernel) {
  auto *original = unwrap<Function>(kernel);
  ValueToValueMapTy copies;
  Function *copy = CloneFunction(original, copies);
  NamedMDNode *notes = original->getParent()->getNamedMetadata("nvvm.annotations");
  for (unsigned i = 0, count = notes ? notes->getNumOperands() : 0; i < count; i++) {
    SmallVector<Metadata *> fields(notes->getOperand(i)->operands());
    if (fields.empty() || mdconst::dyn_extract_or_null<Function>(fields[0]) != original) continue;
    fields[0] = ValueAsMetadata::get(copy);
    notes->addOperand(MDNode::get(copy->getContext(), fields));
  }
  return wrap(copy);
}

unsigned ir_active_bits(LLVMValueRef value, LLVMModuleRef module) {
  return computeKnownBits(unwrap(value), unwrap(module)->getDataLayout()).countMaxActiveBits();
}

uint64_t ir_known_alignment(LLVMValueRef pointer, LLVMModuleRef module) {
  const KnownBits bits = computeKnownBits(unwrap(pointer), unwrap(module)->getDataLayout());
  return uint64_t{1} << std::min(bits.countMinTrailingZeros(), 32U);
}

void ir_extend_metadata(LLVMValueRef instruction, unsigned kind, LLVMMetadataRef node) {
  auto *owner = unwrap<Instruction>(instruction);
  owner->setMetadata(kind, MDNode::concatenate(owner->getMetadata(kind), unwrap<MDNode>(node)));
}

void ir_drop_promises(LLVMValueRef instruction) {
  unwrap<Instruction>(instruction)->dropUBImplyingAttrsAndMetadata();
}

unsigned ir_order_blocks(LLVMValueRef function, LLVMBasicBlockRef *blocks) {
  unsigned count = 0;
  for (BasicBlock *block : ReversePostOrderTraversal<Function *>(unwrap<Function>(function)))
    blocks[count++] = wrap(block);
  return count;
}
