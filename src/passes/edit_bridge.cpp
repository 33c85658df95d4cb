#include "passes/bridge.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/InlineCost.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/ReplaceConstant.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/LowerAtomic.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>
#include <llvm/Transforms/Utils/SSAUpdater.h>

using namespace llvm;

LLVMBasicBlockRef ir_split_before(LLVMValueRef instruction) {
  auto *first = unwrap<Instruction>(instruction);
  return wrap(first->getParent()->splitBasicBlock(first));
}

void ir_drop_wrap_flags(LLVMValueRef instruction) {
  unwrap<Instruction>(instruction)->dropPoisonGeneratingFlags();
}

LLVMBasicBlockRef ir_split_edges(LLVMBasicBlockRef from, LLVMBasicBlockRef to) {
  return wrap(SplitBlockPredecessors(unwrap(to), {unwrap(from)}, "",
                                     static_cast<DomTreeUpdater *>(nullptr)));
}

void ir_move_before(LLVMValueRef instruction, LLVMValueRef place) {
  auto *next = unwrap<Instruction>(place);
  unwrap<Instruction>(instruction)->moveBefore(*next->getParent(), next->getIterator());
}

void ir_repair_dominance(LLVMValueRef function) {
  const DominatorTree tree(*unwrap<Function>(function));
  for (BasicBlock &block : *unwrap<Function>(function)) {
    for (Instruction &value : block) {
      SmallVector<Use *> stranded;
      for (Use &use : value.uses())
        if (!tree.dominates(&value, use)) stranded.push_back(&use);
      if (stranded.empty()) continue;
      SSAUpdater updater;
      updater.Initialize(value.getType(), value.getName());
      updater.AddAvailableValue(&block, &value);
      for (Use *use : stranded) updater.RewriteUse(*use);
    }
  }
}

bool ir_inline(LLVMValueRef call) {
  auto *site = unwrap<CallBase>(call);
  InlineFunctionInfo info;
  return isInlineViable(*site->getCalledFunction()).isSuccess() &&
         InlineFunction(*site, info, /*MergeAttributes=*/false).isSuccess();
}

void ir_promote_variable(LLVMValueRef variable) {
  auto *slot = unwrap<AllocaInst>(variable);
  DominatorTree tree(*slot->getFunction());
  PromoteMemToReg({slot}, tree);
}

void ir_expand_constant_users(LLVMValueRef global) {
  convertUsersOfConstantsToInstructions({unwrap<Constant>(global)});
}

void ir_make_plain(LLVMValueRef atomic) {
  if (auto *update = dyn_cast<AtomicRMWInst>(unwrap(atomic)))
    lowerAtomicRMWInst(update);
  else
    lowerAtomicCmpXchgInst(unwrap<AtomicCmpXchgInst>(atomic));
}

namespace {

Function *take_body(Function *old, FunctionType *type) {
  Function *heir = Function::Create(type, old->getLinkage(), old->getAddressSpace());
  old->getParent()->getFunctionList().insert(old->getIterator(), heir);
  heir->copyAttributesFrom(old);
  heir->copyMetadata(old, 0);
  heir->takeName(old);
  heir->splice(heir->end(), old);
  return heir;
}

} // namespace

LLVMValueRef ir_move_body(LLVMValueRef function, LLVMTypeRef type) {
  auto *old = unwrap<Function>(function);
  Function *heir = take_body(old, unwrap<FunctionType>(type));
  heir->setComdat(old->getComdat());
  heir->setAttributes(
      AttributeList::get(old->getContext(), old->getAttributes().getFnAttrs(), {}, {}));
  old->replaceAllUsesWith(heir);
  return wrap(heir);
}

LLVMValueRef ir_add_parameter(LLVMValueRef function, LLVMTypeRef type) {
  auto *old = unwrap<Function>(function);
  SmallVector<Type *> parameters(old->getFunctionType()->params());
  parameters.push_back(unwrap(type));
  Function *longer = take_body(old, FunctionType::get(old->getReturnType(), parameters, false));
  for (Argument &parameter : old->args()) {
    parameter.replaceAllUsesWith(longer->getArg(parameter.getArgNo()));
    longer->getArg(parameter.getArgNo())->takeName(&parameter);
  }
  old->removeDeadConstantUsers();
  for (User *user : make_early_inc_range(old->users())) {
    auto *call = dyn_cast<CallInst>(user);
    if (!call) continue;
    SmallVector<Value *> arguments(call->args());
    arguments.push_back(PoisonValue::get(unwrap(type)));
    CallInst *twin = IRBuilder<>(call).CreateCall(longer, arguments);
    twin->setAttributes(call->getAttributes());
    twin->setCallingConv(call->getCallingConv());
    twin->copyMetadata(*call);
    call->replaceAllUsesWith(twin);
    call->eraseFromParent();
  }
  old->replaceAllUsesWith(longer);
  old->eraseFromParent();
  return wrap(longer);
}

namespace {

// AMD's stack has an address space of its own, and the optimizer has moved accesses there. These
// give one use of a pointer that has just become generic the types that now fit.

void make_operands_generic(Instruction *user, Type *stack, Type *generic) {
  for (Use &operand : user->operands()) {
    if (operand->getType() != stack) continue;
    auto *phi = dyn_cast<PHINode>(user);
    IRBuilder<> builder(phi ? phi->getIncomingBlock(operand)->getTerminator() : user);
    Value *cast = builder.CreateAddrSpaceCast(operand, generic);
    phi ? phi->setIncomingValueForBlock(phi->getIncomingBlock(operand), cast) : operand.set(cast);
  }
}

void redeclare(MemIntrinsic *call) {
  IRBuilder<> builder(call);
  SmallVector<Value *> arguments(call->args());
  cast<CallInst>(builder.CreateIntrinsic(call->getType(), call->getIntrinsicID(), arguments))
      ->setAttributes(call->getAttributes());
  call->eraseFromParent();
}

// A struct is passed and returned through the stack.
bool pass_through_stack(CallInst *call, unsigned place, Value *original) {
  Type *returned = call->getParamStructRetType(place), *type = returned;
  if (!type) type = call->getParamByValType(place);
  if (!type) type = call->getAttributes().getParamByRefType(place);
  if (!type) return false;
  BasicBlock &entry = call->getFunction()->getEntryBlock();
  AllocaInst *copy = IRBuilder<>(&entry, entry.begin()).CreateAlloca(type);
  copy->setAlignment(std::max(copy->getAlign(), call->getParamAlign(place).valueOrOne()));
  const uint64_t size = call->getModule()->getDataLayout().getTypeAllocSize(type);
  IRBuilder<>(call).CreateMemCpy(copy, Align(1), original, Align(1), size);
  if (returned)
    IRBuilder<>(call->getNextNode()).CreateMemCpy(original, Align(1), copy, Align(1), size);
  call->setArgOperand(place, copy);
  call->setTailCall(false);
  return true;
}

bool fit_user(Instruction *user, Type *stack, Type *generic, const SetVector<Value *> &pointers) {
  if (auto *bytes = dyn_cast<MemIntrinsic>(user)) {
    redeclare(bytes);
  } else if (auto *call = dyn_cast<CallInst>(user)) {
    for (unsigned place = 0; place < call->arg_size(); place++)
      if (pointers.contains(call->getArgOperand(place)) &&
          !pass_through_stack(call, place, call->getArgOperand(place)))
        return false;
  } else if (isa<AddrSpaceCastInst>(user)) {
    user->replaceAllUsesWith(user->getOperand(0));
    user->eraseFromParent();
  } else if (isa<PHINode, SelectInst, ICmpInst>(user)) {
    make_operands_generic(user, stack, generic);
  }
  return true;
}

} // namespace

bool ir_pass_through_stack(LLVMValueRef call, unsigned place, LLVMValueRef address) {
  return pass_through_stack(unwrap<CallInst>(call), place, unwrap(address));
}

LLVMValueRef ir_replace_alloca(LLVMValueRef variable, LLVMValueRef address) {
  auto *old = unwrap<AllocaInst>(variable);
  Type *stack = old->getType(), *generic = unwrap(address)->getType();
  SetVector<Value *> pointers;
  SetVector<Instruction *> users;
  if (stack != generic) pointers.insert(old);
  for (size_t i = 0; i < pointers.size(); i++) {
    pointers[i]->mutateType(generic);
    for (User *user : pointers[i]->users()) {
      users.insert(cast<Instruction>(user));
      if (isa<GetElementPtrInst, PHINode, SelectInst, FreezeInst>(user)) pointers.insert(user);
    }
  }
  // This comes first, since a store of a cast of the address is no obstacle until the cast has
  // gone.
  for (Instruction *user : users) {
    auto *store = dyn_cast<StoreInst>(user);
    if (store && pointers.contains(store->getValueOperand())) return wrap(user);
    if (isa<ReturnInst, InsertValueInst, InsertElementInst>(user)) return wrap(user);
  }
  for (Instruction *user : users)
    if (!fit_user(user, stack, generic, pointers)) return wrap(user);
  old->replaceAllUsesWith(unwrap(address));
  old->eraseFromParent();
  return nullptr;
}
