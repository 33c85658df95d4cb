// Gives a small covered loop that cannot be interleaved a variant in which each block runs a few
// teams, one after the other. The host says how many.
//
//   define @k_variant_1(...) {        define @k_variant_2(..., i64 %each) {
//     body(block)                ->     for (turn = 0; turn < %each; turn++)
//                                         body(block * %each + turn)
#include "passes/analysis/call_graph.h"
#include "passes/pipeline.h"
#include "passes/variants/long_loops.h"

#include <string.h>

// A larger one hides the start of its block.
enum { LARGEST_BODY = 250 };

// The vendor's libm has assembly that only computes.
static bool is_opaque_assembly(LLVMValueRef instruction) {
  LLVMValueRef code = LLVMIsACallInst(instruction) ? LLVMGetCalledValue(instruction) : NULL;
  size_t length;
  return code && LLVMIsAInlineAsm(code) &&
         (LLVMGetInlineAsmHasSideEffects(code) ||
          strstr(LLVMGetInlineAsmAsmString(code, &length), "ctaid"));
}

static bool needs_own_block(LLVMValueRef instruction) {
  return names_shared_memory(instruction) || ir_calls(instruction, "llvm.nvvm.bar") ||
         ir_calls(instruction, "llvm.nvvm.exit") || ir_calls(instruction, TEAM_NUMBER_CALL) ||
         is_opaque_assembly(instruction);
}

static bool can_take_turns(const CallGraph *graph, const Table *needy, LLVMValueRef variant) {
  size_t size = 0;
  EACH_INSTRUCTION (instruction, variant) {
    if (ir_calls(instruction, TEAM_NUMBER_CALL)) continue;
    if (++size > LARGEST_BODY || needs_own_block(instruction) ||
        graph_may_call(graph, instruction, needy) ||
        (LLVMIsAAllocaInst(instruction) && !ir_is_fixed_variable(instruction)))
      return false;
  }
  return true;
}

// LLVM's optimizer has run, but ptxas would unroll the loop.
static void forbid_unrolling(LLVMValueRef branch) {
  static const char order[] = "llvm.loop.unroll.disable";
  LLVMMetadataRef name = LLVMMDStringInContext2(ir_context(), order, strlen(order));
  LLVMMetadataRef fields[] = {NULL, LLVMMDNodeInContext2(ir_context(), &name, 1)};
  LLVMValueRef hints =
      LLVMMetadataAsValue(ir_context(), LLVMMDNodeInContext2(ir_context(), fields, 2));
  LLVMReplaceMDNodeOperandWith(hints, 0, LLVMValueAsMetadata(hints));
  LLVMSetMetadata(branch, ir_metadata_kind("llvm.loop"), hints);
}

static void lead_into_loop(LLVMValueRef variant, LLVMValueRef team, LLVMBasicBlockRef latch) {
  EACH_INSTRUCTION (instruction, variant) {
    if (ir_calls(instruction, TEAM_NUMBER_CALL))
      ir_replace(instruction, team);
    else if (LLVMIsAReturnInst(instruction))
      ir_replace(instruction, LLVMBuildBr(ir_before(instruction), latch));
  }
}

static void take_turns(LLVMValueRef variant) {
  LLVMTypeRef word = ir_int_type(32);
  LLVMBasicBlockRef entry = LLVMGetEntryBasicBlock(variant);
  LLVMBasicBlockRef body = ir_split_before(ir_after_variables(variant));
  LLVMBasicBlockRef latch = ir_add_block(variant), end = ir_add_block(variant);
  LLVMValueRef team = LLVMBuildPhi(ir_before(LLVMGetFirstInstruction(body)), word, "");
  lead_into_loop(variant, team, latch);

  LLVMBuilderRef builder = ir_before(LLVMGetBasicBlockTerminator(entry));
  LLVMValueRef each = LLVMBuildTrunc(builder, LLVMGetLastParam(variant), word, "");
  LLVMValueRef first =
      LLVMBuildMul(builder, ir_call(builder, word, TEAM_NUMBER_CALL, NULL, 0), each, "");
  LLVMValueRef limit = LLVMBuildAdd(builder, first, each, "");

  builder = ir_at_end(latch);
  LLVMValueRef next = LLVMBuildAdd(builder, team, ir_int32(1), "");
  forbid_unrolling(
      LLVMBuildCondBr(builder, LLVMBuildICmp(builder, LLVMIntULT, next, limit, ""), body, end));
  LLVMAddIncoming(team, (LLVMValueRef[]){first, next}, (LLVMBasicBlockRef[]){entry, latch}, 2);
  LLVMBuildRetVoid(ir_at_end(end));
}

void pass_teams_in_turn(LLVMModuleRef module) {
  CallGraph graph = graph_build(module);
  Table *needy = graph_functions_reaching(&graph, needs_own_block, INTO_REGIONS);
  Values variants = variants_for_any_length(module);
  FOR_EACH (variant, &variants) {
    if (can_take_turns(&graph, needy, *variant))
      take_turns(
          ir_add_parameter(variant_for_long_loops(*variant, COVER_IN_TURN), ir_int_type(64)));
  }
  VECTOR_FREE(&variants);
  table_free(needy);
  graph_free(&graph);
}
