// Gives a covered loop with a light body a variant in which each block stands for several teams,
// and runs them in lockstep. One iteration's loads are too few to keep the memory busy.
//
//   i = team * size + thread          i0 = 2 * block * size + thread; i1 = i0 + size
//   if (i < n) y[i] += x[i]      ->   if (i0 < n) a0 = x[i0], b0 = y[i0]
//                                     if (i1 < n) a1 = x[i1], b1 = y[i1]
//                                     if (i0 < n) y[i0] = a0 + b0; if (i1 < n) y[i1] = a1 + b1
//
// Teams may run in any order, so this needs to know nothing of the pointers. Each branch becomes a
// condition on the loads and stores behind it, which ptxas makes a predicate.
#include "passes/pipeline.h"
#include "passes/variants/long_loops.h"
#include "passes/variants/variant_bridge.h"

#include <llvm-c/DebugInfo.h>

enum { MOST_TEAMS = 4, MOST_COST = 100, SLOW_COST = 25, TOO_COSTLY = MOST_COST + 1 };
// The words that a thread holds while it waits for them.
enum { MOST_LOADED_WORDS = 32 };

typedef struct {
  Table *values;  // from the old code to this team's
  Table *reaches; // from an old block to whether this team's thread runs it
} Team;

typedef struct {
  LLVMValueRef variant;
  LLVMBasicBlockRef old_entry;
  Table *post_dominators;
  const Table *common;   // see common_instructions
  LLVMBasicBlockRef end; // of the new code
  unsigned count;
  Team teams[MOST_TEAMS];
} Weave;

static bool is_slow(LLVMValueRef instruction) {
  return LLVMGetInstructionOpcode(instruction) == LLVMFDiv || ir_calls(instruction, "llvm.sqrt") ||
         ir_calls(instruction, "llvm.nvvm.sqrt") || ir_calls(instruction, "llvm.nvvm.div");
}

// LLVM does not say of each of NVIDIA's mathematical instructions that it cannot trap.
static bool is_harmless(LLVMValueRef instruction) {
  return ir_is_speculatable(instruction) ||
         (ir_calls(instruction, "llvm.nvvm.") && !ir_may_read(instruction) &&
          !ir_may_write(instruction) &&
          !ir_enum_attribute(ir_callee(instruction), LLVMAttributeFunctionIndex, "convergent"));
}

static unsigned cost_of(LLVMValueRef instruction) {
  if (names_shared_memory(instruction) || LLVMIsAAllocaInst(instruction)) return TOO_COSTLY;
  if (is_ordinary_access(instruction) || ir_calls(instruction, BAIL_OUT_CALL)) return 1;
  if (is_only_a_note(instruction) || ir_is_jump(instruction) || ir_is_branch(instruction) ||
      LLVMIsAReturnInst(instruction) || LLVMIsAPHINode(instruction))
    return 0;
  if (!is_harmless(instruction)) return TOO_COSTLY;
  if (LLVMIsACastInst(instruction)) return 0;
  return is_slow(instruction) ? SLOW_COST : 1;
}

static bool leads_back(LLVMBasicBlockRef block, const Table *earlier) {
  LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
  for (unsigned way = 0; way < LLVMGetNumSuccessors(branch); way++)
    if (table_get(earlier, LLVMGetSuccessor(branch, way))) return true;
  return false;
}

// Those that give each team the same, and so are needed once. `blocks` are in order.
static Table *common_instructions(const LLVMBasicBlockRef *blocks, size_t count) {
  Table *common = table_new();
  for (size_t i = 0; i < count; i++) {
    EACH_IN_BLOCK (instruction, blocks[i]) {
      bool is_common = !LLVMIsAPHINode(instruction) && !LLVMIsAStoreInst(instruction) &&
                       !ir_calls(instruction, TEAM_NUMBER_CALL);
      for (int place = 0; place < LLVMGetNumOperands(instruction); place++) {
        LLVMValueRef operand = LLVMGetOperand(instruction, place);
        is_common &= !LLVMIsAInstruction(operand) || table_get(common, operand);
      }
      table_set(common, instruction, is_common);
    }
  }
  return common;
}

// 1 if the variant is best as it is.
static unsigned teams_for_each_block(LLVMValueRef variant) {
  LLVMBasicBlockRef blocks[LLVMCountBasicBlocks(variant)];
  if (ir_order_blocks(variant, blocks) != COUNT_OF(blocks)) return 1;
  size_t cost = 0, words = 0;
  Table *earlier = table_new(), *common = common_instructions(blocks, COUNT_OF(blocks));
  for (size_t i = 0; i < COUNT_OF(blocks) && cost <= MOST_COST; i++) {
    table_set(earlier, blocks[i], true);
    if (leads_back(blocks[i], earlier)) cost = TOO_COSTLY;
    EACH_IN_BLOCK (instruction, blocks[i]) {
      unsigned own = cost_of(instruction);
      if (own != TOO_COSTLY && table_get(common, instruction)) continue;
      cost += own;
      if (LLVMIsALoadInst(instruction))
        words += divide_up(ir_size_of(LLVMGetGlobalParent(variant), LLVMTypeOf(instruction)), 4);
    }
  }
  table_free(earlier);
  table_free(common);
  unsigned teams = cost <= MOST_COST ? MOST_TEAMS : 1;
  while (teams > 1 && teams * words > MOST_LOADED_WORDS) teams /= 2;
  return teams;
}

static LLVMValueRef value_in(const Team *team, LLVMValueRef old) {
  LLVMValueRef own = (LLVMValueRef)table_get(team->values, old);
  return own ? own : old;
}

// The condition may be poison in a thread that does not reach it, which a select keeps out.
static LLVMValueRef build_goes(LLVMBuilderRef builder, const Team *team, LLVMBasicBlockRef from,
                               LLVMBasicBlockRef to) {
  LLVMValueRef branch = LLVMGetBasicBlockTerminator(from);
  LLVMValueRef reaches = (LLVMValueRef)table_get(team->reaches, from);
  if (ir_is_jump(branch) || LLVMGetSuccessor(branch, 0) == LLVMGetSuccessor(branch, 1))
    return reaches;
  LLVMValueRef condition = value_in(team, LLVMGetCondition(branch));
  if (LLVMGetSuccessor(branch, 0) != to) condition = LLVMBuildNot(builder, condition, "");
  return LLVMBuildSelect(builder, reaches, condition, LLVMConstNull(ir_int_type(1)), "");
}

static void follow_branch(const Weave *weave, Team *team, LLVMValueRef branch) {
  LLVMBuilderRef builder = ir_at_end(weave->end);
  for (unsigned way = 0; way < LLVMGetNumSuccessors(branch); way++) {
    LLVMBasicBlockRef to = LLVMGetSuccessor(branch, way);
    LLVMValueRef goes = build_goes(builder, team, LLVMGetInstructionParent(branch), to);
    LLVMValueRef others = (LLVMValueRef)table_get(team->reaches, to);
    table_set(team->reaches, to,
              (uintptr_t)(others ? LLVMBuildOr(builder, others, goes, "") : goes));
  }
}

static LLVMValueRef build_choice(const Weave *weave, const Team *team, LLVMValueRef phi) {
  LLVMBuilderRef builder = ir_at_end(weave->end);
  LLVMValueRef choice = value_in(team, LLVMGetIncomingValue(phi, 0));
  for (unsigned i = 1; i < LLVMCountIncoming(phi); i++) {
    LLVMValueRef comes =
        build_goes(builder, team, LLVMGetIncomingBlock(phi, i), LLVMGetInstructionParent(phi));
    choice =
        LLVMBuildSelect(builder, comes, value_in(team, LLVMGetIncomingValue(phi, i)), choice, "");
  }
  return choice;
}

static LLVMValueRef build_copy(LLVMBasicBlockRef block, const Team *team, LLVMValueRef old) {
  LLVMValueRef copy = LLVMInstructionClone(old);
  for (int i = 0; i < LLVMGetNumOperands(old); i++)
    LLVMSetOperand(copy, i, value_in(team, LLVMGetOperand(old, i)));
  LLVMBuilderRef builder = ir_at_end(block);
  LLVMSetCurrentDebugLocation2(builder, LLVMInstructionGetDebugLoc(old));
  LLVMInsertIntoBuilder(builder, copy);
  return copy;
}

// The accesses stay together, so that the code generator can join them into wide ones.
static void build_accesses(Weave *weave, Team *team, const Values *olds, LLVMValueRef reaches) {
  LLVMBasicBlockRef before = weave->end, guarded = ir_add_block(weave->variant);
  weave->end = ir_add_block(weave->variant);
  LLVMBuildCondBr(ir_at_end(before), reaches, guarded, weave->end);
  FOR_EACH (old, olds) {
    LLVMValueRef access = build_copy(guarded, team, *old), result = access;
    if (LLVMIsALoadInst(access)) {
      result = LLVMBuildPhi(ir_at_end(weave->end), LLVMTypeOf(access), "");
      LLVMAddIncoming(result, (LLVMValueRef[]){access, LLVMGetUndef(LLVMTypeOf(access))},
                      (LLVMBasicBlockRef[]){guarded, before}, 2);
    }
    table_set(team->values, *old, (uintptr_t)result);
  }
  LLVMBuildBr(ir_at_end(guarded), weave->end);
}

static void weave_accesses(Weave *weave, const Values *olds) {
  LLVMBasicBlockRef block = LLVMGetInstructionParent(*olds->items);
  LLVMValueRef any_reaches = LLVMConstNull(ir_int_type(1));
  bool are_common = table_get(weave->common, *olds->items);
  for (Team *team = weave->teams; team < weave->teams + weave->count; team++) {
    LLVMValueRef reaches = (LLVMValueRef)table_get(team->reaches, block);
    if (are_common)
      any_reaches = LLVMBuildOr(ir_at_end(weave->end), reaches, any_reaches, "");
    else
      build_accesses(weave, team, olds, reaches);
  }
  if (!are_common) return;
  build_accesses(weave, weave->teams, olds, any_reaches);
  for (Team *team = weave->teams + 1; team < weave->teams + weave->count; team++) {
    FOR_EACH (old, olds) table_set(team->values, *old, table_get(weave->teams->values, *old));
  }
}

static bool needs_condition(LLVMValueRef old) {
  return ir_accessed_address(old) || ir_calls(old, BAIL_OUT_CALL);
}

static LLVMValueRef build_arithmetic(const Weave *weave, unsigned number, LLVMValueRef old) {
  const Team *team = &weave->teams[number];
  if (LLVMIsAPHINode(old)) return build_choice(weave, team, old);
  LLVMValueRef copy = build_copy(weave->end, team, old);
  ir_drop_promises(copy);
  if (!ir_calls(old, TEAM_NUMBER_CALL)) return copy;
  LLVMBuilderRef builder = ir_at_end(weave->end);
  return LLVMBuildNUWAdd(builder, LLVMBuildNUWMul(builder, copy, ir_int32(weave->count), ""),
                         ir_int32(number), "");
}

static bool is_pending(const Weave *weave, LLVMValueRef old) {
  return LLVMIsAInstruction(old) && !LLVMIsATerminatorInst(old) && !is_only_a_note(old) &&
         !table_get(weave->teams->values, old);
}

static bool has_operands(const Weave *weave, LLVMValueRef old) {
  for (int i = 0; i < LLVMGetNumOperands(old); i++)
    if (is_pending(weave, LLVMGetOperand(old, i))) return false;
  return true;
}

static void weave_arithmetic(Weave *weave, LLVMBasicBlockRef block) {
  EACH_IN_BLOCK (old, block) {
    if (!is_pending(weave, old) || needs_condition(old) || !has_operands(weave, old)) continue;
    for (unsigned number = 0; number < weave->count; number++)
      table_set(weave->teams[number].values, old, (uintptr_t)build_arithmetic(weave, number, old));
  }
}

static bool are_alike(const Weave *weave, LLVMValueRef a, LLVMValueRef b) {
  return LLVMGetInstructionOpcode(a) == LLVMGetInstructionOpcode(b) &&
         table_get(weave->common, a) == table_get(weave->common, b);
}

// The next access, and those like it that can join it. A load may pass loads, and stores too if
// nothing writes what it reads.
static Values next_accesses(const Weave *weave, LLVMBasicBlockRef block) {
  Values accesses = {0};
  bool has_passed_load = false, has_passed_store = false;
  EACH_IN_BLOCK (old, block) {
    if (!is_pending(weave, old) || !needs_condition(old)) continue;
    bool may_pass = LLVMGetMetadata(old, ir_metadata_kind("invariant.load")) ||
                    (!has_passed_store && (LLVMIsALoadInst(old) || !has_passed_load));
    if (!accesses.count ||
        (may_pass && has_operands(weave, old) && are_alike(weave, old, *accesses.items)))
      values_add(&accesses, old);
    else if (ir_calls(old, BAIL_OUT_CALL))
      break;
    else
      *(LLVMIsALoadInst(old) ? &has_passed_load : &has_passed_store) = true;
  }
  return accesses;
}

static bool leads_around(LLVMBasicBlockRef from, LLVMBasicBlockRef to, Table *avoided) {
  if (table_get(avoided, from)) return false;
  if (from == to) return true;
  table_set(avoided, from, true);
  LLVMValueRef branch = LLVMGetBasicBlockTerminator(from);
  for (unsigned way = 0; way < LLVMGetNumSuccessors(branch); way++)
    if (leads_around(LLVMGetSuccessor(branch, way), to, avoided)) return true;
  return false;
}

// Where the ways of a branch meet again, and no other comes in, its own condition holds again.
static void reuse_condition(Weave *weave, LLVMBasicBlockRef meeting) {
  EACH_BLOCK (fork, weave->variant) {
    if ((LLVMBasicBlockRef)table_get(weave->post_dominators, fork) != meeting) continue;
    Table *avoided = table_new();
    table_set(avoided, fork, true);
    bool is_only_way = !leads_around(weave->old_entry, meeting, avoided);
    table_free(avoided);
    for (Team *team = weave->teams; is_only_way && team < weave->teams + weave->count; team++)
      table_set(team->reaches, meeting, table_get(team->reaches, fork));
  }
}

static void weave_block(Weave *weave, LLVMBasicBlockRef block) {
  reuse_condition(weave, block);
  for (bool has_more = true; has_more;) {
    weave_arithmetic(weave, block);
    Values accesses = next_accesses(weave, block);
    has_more = accesses.count;
    if (has_more) weave_accesses(weave, &accesses);
    VECTOR_FREE(&accesses);
  }
  for (unsigned number = 0; number < weave->count; number++)
    follow_branch(weave, &weave->teams[number], LLVMGetBasicBlockTerminator(block));
}

// The new code comes first, and the old is then out of reach.
static void interleave(LLVMValueRef variant, unsigned count) {
  LLVMBasicBlockRef blocks[LLVMCountBasicBlocks(variant)];
  ir_order_blocks(variant, blocks);
  Table *common = common_instructions(blocks, COUNT_OF(blocks));
  Weave weave = {variant, *blocks, ir_post_dominators(variant), common, .count = count};
  weave.end = LLVMInsertBasicBlockInContext(ir_context(), *blocks, "");
  for (Team *team = weave.teams; team < weave.teams + count; team++) {
    *team = (Team){table_new(), table_new()};
    table_set(team->reaches, *blocks, (uintptr_t)LLVMConstAllOnes(ir_int_type(1)));
  }
  for (size_t i = 0; i < COUNT_OF(blocks); i++) weave_block(&weave, blocks[i]);
  LLVMBuildRetVoid(ir_at_end(weave.end));
  for (Team *team = weave.teams; team < weave.teams + count; team++) {
    table_free(team->values);
    table_free(team->reaches);
  }
  table_free(common);
  table_free(weave.post_dominators);
  // instcombine would move the first use of a load up to it, where it holds up the next loads.
  ir_run_function_passes(variant, "sccp,early-cse,instsimplify,dce");
}

void pass_interleaving(LLVMModuleRef module) {
  Values variants = variants_for_any_length(module);
  FOR_EACH (variant, &variants) {
    unsigned count = teams_for_each_block(*variant);
    if (count > 1)
      interleave(variant_for_long_loops(*variant, count == 2 ? COVER_IN_TWOS : COVER_IN_FOURS),
                 count);
  }
  VECTOR_FREE(&variants);
}
