#include "passes/lower/results.h"

#include "passes/lower/kernel.h"
#include "passes/normalize/regions.h"

enum { LARGEST_HANDED_ON = 32 };

// Anywhere else, its first thread need not be the block's.
static bool runs_only_as_region_of(LLVMValueRef body, LLVMValueRef kernel) {
  EACH_USE (use, body) {
    LLVMValueRef region = LLVMGetUser(use);
    if (!is_region(region) || ir_function_of(region) != kernel ||
        LLVMGetOperandUse(region, REGION_BODY) != use)
      return false;
  }
  return true;
}

static bool reduces_into(LLVMValueRef body, const Escape *escape) {
  FOR_EACH (write, &escape->region_writes) {
    if (ir_function_of(*write) == body) return true;
  }
  return false;
}

ResultKind result_kind(LLVMValueRef variable, const Escape *escape) {
  if (!escape->region_writes.count) return NO_RESULT;
  ResultKind kind = RESULT_OF_MAIN_THREAD;
  FOR_EACH (access, &escape->region_accesses) {
    LLVMValueRef body = ir_function_of(*access);
    if (!runs_only_as_region_of(body, ir_function_of(variable))) return NO_RESULT;
    if (has_runner(*access, BY_FIRST_THREAD)) continue;
    if (reduces_into(body, escape)) return NO_RESULT;
    kind = RESULT_FOR_ALL;
  }
  return kind == RESULT_FOR_ALL && ir_variable_size(variable) > LARGEST_HANDED_ON ? NO_RESULT
                                                                                  : kind;
}

// The guards make a broadcast of such a pair.
static void hand_on(LLVMValueRef variable, LLVMValueRef region) {
  LLVMBuilderRef builder = ir_before(LLVMGetNextInstruction(region));
  LLVMTypeRef bits = ir_int_type(8 * (unsigned)ir_variable_size(variable));
  LLVMValueRef load = LLVMBuildLoad2(builder, bits, variable, "");
  LLVMValueRef store = LLVMBuildStore(builder, load, variable);
  LLVMSetAlignment(load, LLVMGetAlignment(variable));
  LLVMSetAlignment(store, LLVMGetAlignment(variable));
  mark_runner(load, BY_MAIN_THREAD);
  mark_runner(store, BY_EVERY_THREAD);
}

void result_hand_to_all(LLVMValueRef variable, const Escape *escape) {
  EACH_INSTRUCTION (region, ir_function_of(variable))
    if (is_region(region) && reduces_into(LLVMGetOperand(region, REGION_BODY), escape))
      hand_on(variable, region);
}
