#include "passes/analysis/races.h"

#include "passes/analysis/origins.h"
#include "passes/lower/kernel.h"
#include "passes/normalize/regions.h"
#include "wire/lowering.h"

// NULL unless it gets the same threads each time.
static LLVMValueRef only_region_of(LLVMValueRef kernel) {
  LLVMValueRef region = NULL;
  EACH_INSTRUCTION (instruction, kernel) {
    if (!is_region(instruction) || (region_flags(instruction) & REGION_FOLDS_TEAMS)) continue;
    if (region) return NULL;
    region = instruction;
  }
  bool is_steady = region && !(kernel_context(kernel) & CONTEXT_HAS_CONTROLS) &&
                   LLVMIsAConstantInt(LLVMGetOperand(region, REGION_IF)) &&
                   LLVMIsAConstantInt(LLVMGetOperand(region, REGION_THREADS));
  return is_steady ? region : NULL;
}

static bool may_order_threads(LLVMValueRef instruction) {
  if (LLVMIsALoadInst(instruction) || LLVMIsAStoreInst(instruction))
    return LLVMGetVolatile(instruction) ||
           LLVMGetOrdering(instruction) != LLVMAtomicOrderingNotAtomic;
  return ir_may_write(instruction) && !ir_calls(instruction, GET_CONTEXT) &&
         !ir_calls(instruction, "llvm.lifetime");
}

// The address must be the same for all threads.
static bool writes_whole_capture(LLVMValueRef write, LLVMValueRef region, LLVMValueRef variable) {
  LLVMValueRef body = LLVMGetOperand(region, REGION_BODY);
  Origins origins = origins_of(ir_module_of(write), ir_accessed_address(write));
  LLVMValueRef object =
      origins.objects.count == 1 && !origins.offset ? *origins.objects.items : NULL;
  VECTOR_FREE(&origins.objects);
  for (unsigned place = BODY_FIRST_CAPTURE; place < LLVMCountParams(body); place++) {
    if (LLVMGetParam(body, place) != object) continue;
    LLVMValueRef capture =
        LLVMGetOperand(region, place - BODY_FIRST_CAPTURE + REGION_FIRST_CAPTURE);
    return (LLVMIsAAddrSpaceCastInst(capture) ? LLVMGetOperand(capture, 0) : capture) == variable;
  }
  return false;
}

bool always_races(LLVMValueRef write, LLVMValueRef variable) {
  LLVMValueRef region = only_region_of(ir_function_of(variable));
  if (!region || !LLVMIsAStoreInst(write) || !writes_whole_capture(write, region, variable))
    return false;
  EACH_IN_BLOCK (instruction, LLVMGetEntryBasicBlock(LLVMGetOperand(region, REGION_BODY))) {
    if (may_order_threads(instruction)) return false;
    if (instruction == write) return true;
  }
  return false;
}
