#include "passes/variants/long_loops.h"

static bool needs_fewest_teams(LLVMValueRef variant) {
  Steps terms = variant_terms(variant);
  bool needs = false;
  FOR_EACH (step, &terms)
    needs |= step->kind == STEP_COVER && step->constant == COVER_WITH_FEWEST_TEAMS;
  VECTOR_FREE(&terms);
  return needs;
}

Values variants_for_any_length(LLVMModuleRef module) {
  Values variants = {0};
  EACH_FUNCTION (function, module)
    if (is_variant(function) && needs_fewest_teams(function) &&
        needs_fewest_teams(fastest_version_of(function)))
      values_add(&variants, function);
  return variants;
}

LLVMValueRef variant_for_long_loops(LLVMValueRef variant, Cover cover) {
  LLVMValueRef copy = variant_add(variant);
  Steps terms = variant_terms(variant);
  FOR_EACH (step, &terms) {
    if (step->kind == STEP_COVER) step->constant = cover;
  }
  variant_set_terms(copy, &terms);
  VECTOR_FREE(&terms);
  return copy;
}

bool names_shared_memory(LLVMValueRef instruction) {
  for (int i = 0; i < LLVMGetNumOperands(instruction); i++)
    if (is_shared_variable(ir_without_casts(LLVMGetOperand(instruction, i)))) return true;
  return false;
}
