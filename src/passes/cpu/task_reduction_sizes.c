// Gives libomp the whole size of a task reduction's array section. Where the length is a constant,
// clang gives that of one element, and the threads' copies overlap. The combiner has the length.
//
//   item.size = 4, item.combiner = @combine   ->   item.size = 8
//   define @combine(ptr %out, ptr %in) { %end = getelementptr i32, ptr %out, i64 2 ...
#include "passes/ir.h"
#include "passes/pipeline.h"

enum { SIZE_FIELD = 2, COMBINER_FIELD = 5 };

static bool is_compared_for_equality(LLVMValueRef value) {
  EACH_USE (use, value) {
    LLVMValueRef test = LLVMIsAICmpInst(LLVMGetUser(use));
    if (test && LLVMGetICmpPredicate(test) == LLVMIntEQ) return true;
  }
  return false;
}

// The combiner of an array first finds its end, to test whether it is empty. 0 for any other.
static uint64_t size_combined_by(LLVMValueRef combiner) {
  if (!LLVMIsAFunction(combiner) || LLVMIsDeclaration(combiner)) return 0;
  LLVMTargetDataRef layout = LLVMGetModuleDataLayout(LLVMGetGlobalParent(combiner));
  EACH_IN_BLOCK (end, LLVMGetEntryBasicBlock(combiner)) {
    if (!LLVMIsAGetElementPtrInst(end) || LLVMGetNumOperands(end) != 2) continue;
    LLVMValueRef length = LLVMIsAConstantInt(LLVMGetOperand(end, 1));
    if (length && is_compared_for_equality(end))
      return LLVMConstIntGetZExtValue(length) *
             LLVMABISizeOfType(layout, LLVMGetGEPSourceElementType(end));
  }
  return 0;
}

static bool is_field(LLVMValueRef address, unsigned field) {
  if (!LLVMIsAGetElementPtrInst(address) || LLVMGetNumOperands(address) != 3) return false;
  return LLVMGetOperand(address, 2) == ir_int32(field);
}

static LLVMValueRef store_to_field(LLVMValueRef item, unsigned field) {
  EACH_USE (use, item) {
    if (!is_field(LLVMGetUser(use), field)) continue;
    EACH_USE (access, LLVMGetUser(use))
      if (LLVMIsAStoreInst(LLVMGetUser(access))) return LLVMGetUser(access);
  }
  return NULL;
}

static void repair_item(LLVMValueRef item) {
  LLVMValueRef size = store_to_field(item, SIZE_FIELD);
  LLVMValueRef combiner = store_to_field(item, COMBINER_FIELD);
  LLVMValueRef given = size && combiner ? LLVMIsAConstantInt(LLVMGetOperand(size, 0)) : NULL;
  if (!given) return;
  uint64_t whole = size_combined_by(LLVMGetOperand(combiner, 0));
  if (whole > LLVMConstIntGetZExtValue(given))
    LLVMSetOperand(size, 0, LLVMConstInt(LLVMTypeOf(given), whole, false));
}

// The array of items is the last argument.
static void repair_calls_of(LLVMModuleRef module, const char *name) {
  Values calls = ir_calls_of(module, name);
  FOR_EACH (call, &calls)
    EACH_USE (use, LLVMGetOperand(*call, LLVMGetNumArgOperands(*call) - 1))
      if (LLVMIsAGetElementPtrInst(LLVMGetUser(use))) repair_item(LLVMGetUser(use));
  VECTOR_FREE(&calls);
}

void pass_task_reduction_sizes(LLVMModuleRef module) {
  repair_calls_of(module, "__kmpc_taskred_init");
  repair_calls_of(module, "__kmpc_taskred_modifier_init");
}
