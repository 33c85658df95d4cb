#include "passes/lanes/lanes_bridge.h"

#include "passes/bridge.h"
#include "passes/lanes/order_bridge.h"

#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/IVDescriptors.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/LoopUtils.h>
#include <llvm/Transforms/Utils/ScalarEvolutionExpander.h>

using namespace llvm;

namespace {

constexpr const char *SIMD_HINT = "ferry.loop.simd";
constexpr uint32_t ALL_LANES = UINT32_MAX;

struct Counter {
  PHINode *phi;
  Value *step;
};

struct Reduction {
  PHINode *phi;
  RecurKind kind;
};

struct Split {
  Loop *loop;
  Value *last;
  DistinctParameters distinct;
  SmallVector<Counter> counters;
  SmallVector<Reduction> reductions;
};

struct LoopAnalyses {
  DominatorTree dominators;
  LoopInfo loops;
  TargetLibraryInfoImpl library_facts;
  TargetLibraryInfo library;
  AssumptionCache assumptions;
  ScalarEvolution evolution;
  SCEVExpander expander;

  explicit LoopAnalyses(Function &kernel)
      : dominators(kernel), loops(dominators),
        library_facts(Triple(kernel.getParent()->getTargetTriple())), library(library_facts),
        assumptions(kernel), evolution(kernel, library, assumptions, dominators, loops),
#if LLVM_VERSION_MAJOR < 22
        expander(evolution, kernel.getParent()->getDataLayout(), "") {
  }
#else
        expander(evolution, "") {
  }
#endif

  // NULL if it cannot be computed ahead of the loop.
  Value *before(const Loop &loop, const SCEV *value) {
    Instruction *place = loop.getLoopPreheader()->getTerminator();
    if (isa<SCEVCouldNotCompute>(value) || !expander.isSafeToExpandAt(value, place)) return nullptr;
    return expander.expandCodeFor(value, value->getType(), place);
  }
};

bool is_simd(const Loop *loop) { return findOptionMDForLoop(loop, SIMD_HINT); }

bool is_arithmetic(RecurKind kind) {
  return is_contained({RecurKind::Add, RecurKind::Mul, RecurKind::Or, RecurKind::And,
                       RecurKind::Xor, RecurKind::FAdd, RecurKind::FMul, RecurKind::FMulAdd},
                      kind);
}

// A reduction clause allows any order. LLVM takes a float's extreme for one only under fast math.
RecurKind reduction_kind(PHINode &phi, Loop &loop) {
  Function &kernel = *phi.getFunction();
  const AttributeList attributes = kernel.getAttributes();
  kernel.addFnAttr("no-nans-fp-math", "true");
  kernel.addFnAttr("no-signed-zeros-fp-math", "true");
  RecurrenceDescriptor found;
  const bool is_found = RecurrenceDescriptor::isReductionPHI(&phi, &loop, found);
  kernel.setAttributes(attributes);
  const RecurKind kind = found.getRecurrenceKind();
  const bool can_shuffle = phi.getType()->getPrimitiveSizeInBits() <= 64;
  return is_found && can_shuffle && found.getRecurrenceType() == phi.getType() &&
                 (is_arithmetic(kind) || RecurrenceDescriptor::isMinMaxRecurrenceKind(kind))
             ? kind
             : RecurKind::None;
}

bool add_phi(LoopAnalyses &analyses, Split &split, PHINode &phi) {
  const auto *counter = analyses.evolution.isSCEVable(phi.getType())
                            ? dyn_cast<SCEVAddRecExpr>(analyses.evolution.getSCEV(&phi))
                            : nullptr;
  if (counter && counter->getLoop() == split.loop && counter->isAffine()) {
    split.counters.push_back({&phi, analyses.before(*split.loop, counter->getOperand(1))});
    return split.counters.back().step;
  }
  split.reductions.push_back({&phi, reduction_kind(phi, *split.loop)});
  return split.reductions.back().kind != RecurKind::None;
}

Value *result_of(const Split &split, const Reduction &reduction) {
  return reduction.phi->getIncomingValueForBlock(split.loop->getLoopLatch());
}

bool leaves_only_reductions(const Split &split) {
  return all_of(split.loop->getExitBlock()->phis(), [&](const PHINode &leaving) {
    return any_of(split.reductions, [&](const Reduction &reduction) {
      return leaving.getIncomingValue(0) == result_of(split, reduction);
    });
  });
}

std::optional<Split> plan_split(LoopAnalyses &analyses, Loop &loop) {
  if (!is_simd(&loop) || count_if(loop.getLoopsInPreorder(), is_simd) > 1 ||
      !loop.isAnnotatedParallel() || !loop.isLoopSimplifyForm() ||
      loop.getExitingBlock() != loop.getLoopLatch() || !loop.getExitBlock() ||
      !ir_is_branch(wrap(loop.getLoopLatch()->getTerminator())))
    return {};
  const std::optional<DistinctParameters> distinct = terms_for_any_order(analyses.evolution, loop);
  if (!distinct) return {};
  Split split = {&loop, analyses.before(loop, analyses.evolution.getBackedgeTakenCount(&loop)),
                 *distinct};
  if (!split.last || split.last->getType()->getIntegerBitWidth() > 64) return {};
  for (PHINode &phi : loop.getHeader()->phis())
    if (!add_phi(analyses, split, phi)) return {};
  if (!leaves_only_reductions(split)) return {};
  return split;
}

SmallVector<Split, 0> plan_splits(LoopAnalyses &analyses) {
  SmallVector<Split, 0> splits;
  for (Loop *loop : analyses.loops.getLoopsInPreorder())
    if (std::optional<Split> split = plan_split(analyses, *loop))
      if (splits.size() < MOST_SIMD_LOOPS) splits.push_back(*split);
  return splits;
}

bool walks_in_rows(ScalarEvolution &evolution, const Loop &loop) {
  enum { LONGEST_STEP = 16 };
  bool has_short_step = false;
  auto steps_far = [&](const SCEV *part) {
    const auto *counter = dyn_cast<SCEVAddRecExpr>(part);
    if (!counter || counter->getLoop() != &loop) return false;
    const auto *step = dyn_cast<SCEVConstant>(counter->getOperand(1));
    has_short_step = true;
    return !step || step->getAPInt().abs().ugt(LONGEST_STEP);
  };
  for (BasicBlock *block : loop.blocks())
    for (Instruction &instruction : *block)
      if (Value *address = getLoadStorePointerOperand(&instruction))
        if (SCEVExprContains(evolution.getSCEV(address), steps_far)) return false;
  return has_short_step;
}

void meet_lanes(IRBuilder<> &builder) {
  builder.CreateIntrinsic(Intrinsic::nvvm_bar_warp_sync, {}, {builder.getInt32(ALL_LANES)});
}

Value *shuffle(IRBuilder<> &builder, Intrinsic::ID how, Value *value, uint32_t operand) {
  const unsigned bits = value->getType()->getPrimitiveSizeInBits();
  Value *whole = builder.CreateZExt(builder.CreateBitCast(value, builder.getIntNTy(bits)),
                                    builder.getInt64Ty());
  Value *moved = builder.getInt64(0);
  for (unsigned shift = 0; shift < bits; shift += 32) {
    Value *word = builder.CreateTrunc(builder.CreateLShr(whole, shift), builder.getInt32Ty());
    word = builder.CreateIntrinsic(how, {},
                                   {builder.getInt32(ALL_LANES), word, builder.getInt32(operand),
                                    builder.getInt32(LANES - 1)});
    moved = builder.CreateOr(
        moved, builder.CreateShl(builder.CreateZExt(word, builder.getInt64Ty()), shift));
  }
  return builder.CreateBitCast(builder.CreateTrunc(moved, builder.getIntNTy(bits)),
                               value->getType());
}

Value *fold_lanes(IRBuilder<> &builder, RecurKind kind, Value *value) {
  for (uint32_t distance = LANES / 2; distance; distance /= 2) {
    Value *other = shuffle(builder, Intrinsic::nvvm_shfl_sync_down_i32, value, distance);
    value = is_arithmetic(kind) ? builder.CreateBinOp(static_cast<Instruction::BinaryOps>(
                                                          RecurrenceDescriptor::getOpcode(kind)),
                                                      value, other)
                                : createMinMaxOp(builder, kind, value, other);
  }
  return shuffle(builder, Intrinsic::nvvm_shfl_sync_idx_i32, value, 0);
}

Value *advance(IRBuilder<> &builder, const Counter &counter, Value *from, Value *steps) {
  Value *distance =
      builder.CreateMul(builder.CreateZExtOrTrunc(steps, counter.step->getType()), counter.step);
  return from->getType()->isPointerTy() ? builder.CreatePtrAdd(from, distance)
                                        : builder.CreateAdd(from, distance);
}

// A lane's part of a sum may overflow where the running sum did not.
void allow_wrapping(const Loop &loop, PHINode *phi) {
  SmallSetVector<Instruction *, 8> chain;
  chain.insert(phi);
  for (size_t i = 0; i < chain.size(); i++) {
    chain[i]->dropPoisonGeneratingFlags();
    for (User *user : chain[i]->users())
      if (loop.contains(cast<Instruction>(user))) chain.insert(cast<Instruction>(user));
  }
}

// The blocks of a loop that is being split.
struct Frame {
  BasicBlock *before, *header, *latch, *after;
  Value *lane;
};

// Lane 0 starts with what the variable held. An extreme may start so in every lane.
void split_reduction(const Split &split, const Frame &frame, const Reduction &reduction) {
  IRBuilder<> builder(frame.before->getTerminator());
  Value *start = reduction.phi->getIncomingValueForBlock(frame.before);
  if (is_arithmetic(reduction.kind))
    start = builder.CreateSelect(
        builder.CreateIsNull(frame.lane), start,
        ConstantExpr::getBinOpIdentity(RecurrenceDescriptor::getOpcode(reduction.kind),
                                       start->getType()));
  reduction.phi->setIncomingValueForBlock(frame.before, start);
  allow_wrapping(*split.loop, reduction.phi);
  builder.SetInsertPoint(frame.after, frame.after->getFirstInsertionPt());
  for (PHINode &leaving : frame.after->phis()) {
    if (leaving.getIncomingValue(0) != result_of(split, reduction)) continue;
    const SmallVector<Use *> uses(make_pointer_range(leaving.uses()));
    Value *whole = fold_lanes(builder, reduction.kind, &leaving);
    for (Use *use : uses) use->set(whole);
    leaving.addIncoming(start, frame.before);
  }
}

void split_counter(const Frame &frame, const Counter &counter) {
  IRBuilder<> builder(frame.before->getTerminator());
  Value *start = counter.phi->getIncomingValueForBlock(frame.before);
  counter.phi->setIncomingValueForBlock(frame.before, advance(builder, counter, start, frame.lane));
  builder.SetInsertPoint(frame.latch->getTerminator());
  counter.phi->setIncomingValueForBlock(
      frame.latch, advance(builder, counter, counter.phi, builder.getInt32(LANES)));
}

// A lane with no iteration goes straight to the end.
void count_rounds(const Frame &frame, Value *last) {
  Instruction *entry = frame.before->getTerminator();
  IRBuilder<> builder(entry);
  last = builder.CreateZExt(
      last, builder.getIntNTy(std::max(last->getType()->getIntegerBitWidth(), 32U)));
  Type *type = last->getType();
  Value *lane = builder.CreateZExt(frame.lane, type);
  Value *last_round =
      builder.CreateUDiv(builder.CreateSub(last, lane), ConstantInt::get(type, LANES));
  meet_lanes(builder);
  builder.CreateCondBr(builder.CreateICmpULE(lane, last), frame.header, frame.after);
  entry->eraseFromParent();

  builder.SetInsertPoint(frame.header, frame.header->begin());
  PHINode *round = builder.CreatePHI(type, 2);
  Instruction *latch = frame.latch->getTerminator();
  builder.SetInsertPoint(latch);
  round->addIncoming(ConstantInt::get(type, 0), frame.before);
  round->addIncoming(builder.CreateNUWAdd(round, ConstantInt::get(type, 1)), frame.latch);
  const auto test = latch->getSuccessor(0) == frame.header ? CmpInst::ICMP_NE : CmpInst::ICMP_EQ;
  LLVMSetCondition(wrap(latch), wrap(builder.CreateICmp(test, round, last_round)));
  builder.SetInsertPoint(frame.after, frame.after->getFirstInsertionPt());
  meet_lanes(builder);
}

Frame frame_of(const Loop &loop) {
  IRBuilder<> builder(loop.getLoopPreheader()->getTerminator());
  return {loop.getLoopPreheader(), loop.getHeader(), loop.getLoopLatch(), loop.getExitBlock(),
          builder.CreateIntrinsic(Intrinsic::nvvm_read_ptx_sreg_laneid, ArrayRef<Type *>(), {})};
}

} // namespace

bool ir_has_simd_hint(LLVMValueRef branch) {
  MDNode *hints = unwrap<Instruction>(branch)->getMetadata(LLVMContext::MD_loop);
  return hints && findOptionMDForLoopID(hints, SIMD_HINT);
}

SimdLoops ir_find_simd_loops(LLVMValueRef kernel, Table *headers) {
  LoopAnalyses analyses(*unwrap<Function>(kernel));
  const SmallVector<Split, 0> splits = plan_splits(analyses);
  SimdLoops found = {};
  for (const Split &split : splits) {
    found.loops[found.count++] = {wrap(split.last), split.loop->isOutermost(),
                                  walks_in_rows(analyses.evolution, *split.loop)};
    found.distinct.accessed |= split.distinct.accessed;
    found.distinct.written |= split.distinct.written;
    for (BasicBlock *block : split.loop->blocks())
      table_set(headers, wrap(block), reinterpret_cast<uintptr_t>(split.loop->getHeader()));
  }
  for (Loop *loop : analyses.loops.getLoopsInPreorder())
    found.has_other_loops |= none_of(splits, [&](const Split &split) {
      return loop->contains(split.loop) || split.loop->contains(loop);
    });
  return found;
}

// Reductions come last, since the length or a step of a later loop may be one's result.
void ir_split_simd_loops(LLVMValueRef kernel) {
  LoopAnalyses analyses(*unwrap<Function>(kernel));
  const SmallVector<Split, 0> splits = plan_splits(analyses);
  analyses.expander.clear();
  SmallVector<Frame> frames;
  for (const Split &split : splits) frames.push_back(frame_of(*split.loop));
  for (const auto &[split, frame] : zip(splits, frames)) {
    for (const Counter &counter : split.counters) split_counter(frame, counter);
    count_rounds(frame, split.last);
  }
  for (const auto &[split, frame] : zip(splits, frames))
    for (const Reduction &reduction : split.reductions) split_reduction(split, frame, reduction);
}

void ir_meet_lanes_before(LLVMValueRef instruction) {
  IRBuilder<> builder(unwrap<Instruction>(instruction));
  meet_lanes(builder);
}
