#include "passes/lanes/order_bridge.h"

#include <llvm/Analysis/MemoryLocation.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace {

struct Touch {
  const SCEV *address;
  const Value *object;
  LocationSize size;
  bool writes;
};

// Each lane has a stack of its own, and atomic operations allow any order.
SmallVector<Touch> touches_of(ScalarEvolution &evolution, const Loop &loop) {
  SmallVector<Touch> touches;
  auto add = [&](const MemoryLocation &place, bool writes) {
    const Value *object = getUnderlyingObject(place.Ptr, 0);
    if (!isa<AllocaInst>(object))
      touches.push_back(
          {evolution.getSCEV(const_cast<Value *>(place.Ptr)), object, place.Size, writes});
  };
  for (BasicBlock *block : loop.blocks()) {
    for (Instruction &instruction : *block) {
      if (isa<LoadInst, StoreInst>(instruction) && !instruction.isAtomic())
        add(MemoryLocation::get(&instruction), isa<StoreInst>(instruction));
      if (auto *copy = dyn_cast<MemTransferInst>(&instruction))
        add(MemoryLocation::getForSource(copy), false);
      if (auto *write = dyn_cast<MemIntrinsic>(&instruction))
        add(MemoryLocation::getForDest(write), true);
    }
  }
  return touches;
}

// The address in the first round of the loops inside.
const SCEV *first_address(const Loop &loop, const SCEV *address) {
  const auto *counter = dyn_cast<SCEVAddRecExpr>(address);
  const bool is_inner = counter && counter->getLoop() != &loop && loop.contains(counter->getLoop());
  return is_inner ? first_address(loop, counter->getStart()) : address;
}

// Two places in one object stay within an iteration if they are the same, or share one step of it.
bool stay_in_iteration(ScalarEvolution &evolution, const Loop &loop, const Touch &a,
                       const Touch &b) {
  if (a.address == b.address && a.size == b.size) return true;
  const auto *counter = dyn_cast<SCEVAddRecExpr>(a.address);
  if (!counter || counter->getLoop() != &loop || !a.size.hasValue() || !b.size.hasValue())
    return false;
  const auto *step = dyn_cast<SCEVConstant>(counter->getStepRecurrence(evolution));
  const auto *distance = dyn_cast<SCEVConstant>(evolution.getMinusSCEV(b.address, a.address));
  if (!step || !distance) return false;
  const uint64_t span = distance->getAPInt().abs().getLimitedValue(INT64_MAX) +
                        std::max<uint64_t>(a.size.getValue(), b.size.getValue());
  return step->getAPInt().abs().uge(span);
}

// No mapping with storage of its own overlaps a variable of the device's.
bool can_keep_apart(const Touch &touch, DistinctParameters &terms) {
  const auto *parameter = dyn_cast<Argument>(touch.object);
  if (!parameter) return isa<GlobalVariable>(touch.object);
  if (parameter->getArgNo() >= 64) return false;
  const uint64_t bit = uint64_t{1} << parameter->getArgNo();
  terms.accessed |= bit;
  if (touch.writes) terms.written |= bit;
  return true;
}

} // namespace

std::optional<DistinctParameters> terms_for_any_order(ScalarEvolution &evolution,
                                                      const Loop &loop) {
  DistinctParameters terms = {};
  const SmallVector<Touch> touches = touches_of(evolution, loop);
  for (const Touch &write : touches) {
    if (!write.writes) continue;
    // All iterations write there, as those of a conditional lastprivate do.
    if (evolution.isLoopInvariant(first_address(loop, write.address), &loop)) return {};
    for (const Touch &other : touches) {
      if (other.object == write.object
              ? !stay_in_iteration(evolution, loop, write, other)
              : !can_keep_apart(write, terms) || !can_keep_apart(other, terms))
        return {};
    }
  }
  return terms;
}
