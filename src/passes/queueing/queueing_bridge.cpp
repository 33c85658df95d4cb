#include "passes/queueing/queueing_bridge.h"

#include <llvm/IR/InstrTypes.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/Cloning.h>

using namespace llvm;

bool has_final_body(LLVMValueRef function) {
  const auto *callee = unwrap<Function>(function);
  return !callee->isDeclaration() && !callee->isInterposable();
}

LLVMValueRef copy_of_function(LLVMValueRef function) {
  ValueToValueMapTy copies;
  Function *copy = CloneFunction(unwrap<Function>(function), copies);
  copy->setLinkage(GlobalValue::InternalLinkage);
  copy->setComdat(nullptr);
  return wrap(copy);
}

bool call_is_stateless(LLVMValueRef call) {
  const auto *base = unwrap<CallBase>(call);
  const MemoryEffects beyond = base->getMemoryEffects().getWithoutLoc(IRMemLocation::ArgMem);
  return base->willReturn() && base->doesNotThrow() &&
         (beyond.onlyReadsMemory() || beyond.onlyWritesMemory());
}

bool is_volatile_or_atomic(LLVMValueRef instruction) {
  const auto *access = unwrap<Instruction>(instruction);
  return access->isVolatile() || access->isAtomic();
}
