#include "passes/check/footprint.h"

typedef struct {
  LLVMModuleRef module;
  Footprint footprint;
  Values pending;
} Walk;

static void reach(Walk *walk, LLVMValueRef value) {
  if (!value || !LLVMIsAConstant(value) || LLVMIsAConstantInt(value)) return;
  if (table_get(walk->footprint.reached, value)) return;
  table_set(walk->footprint.reached, value, true);
  values_add(&walk->pending, value);
}

// A variable's operand is its initial value.
static void reach_operands(Walk *walk, LLVMValueRef user) {
  for (int i = 0, count = LLVMGetNumOperands(user); i < count; i++)
    reach(walk, LLVMGetOperand(user, i));
}

uint64_t fixed_size_of(LLVMValueRef allocation) {
  LLVMValueRef count = LLVMIsAConstantInt(LLVMGetOperand(allocation, 0));
  uint64_t each =
      ir_size_of(LLVMGetGlobalParent(ir_function_of(allocation)), LLVMGetAllocatedType(allocation));
  return count ? each * LLVMConstIntGetZExtValue(count) : 0;
}

// A struct that is passed by value is copied to the stack.
static uint64_t size_of_copies(LLVMModuleRef module, LLVMValueRef function) {
  uint64_t size = 0;
  for (unsigned i = 1; i <= LLVMCountParams(function); i++) {
    LLVMAttributeRef by_value = ir_enum_attribute(function, i, "byval");
    if (by_value) size += ir_size_of(module, LLVMGetTypeAttributeValue(by_value));
  }
  return size && !is_kernel(function) ? size : 0;
}

static void visit(Walk *walk, LLVMValueRef value) {
  if (is_shared_variable(value) && !LLVMIsDeclaration(value))
    walk->footprint.shared_size += ir_size_of(walk->module, LLVMGlobalGetValueType(value));
  if (!LLVMIsAFunction(value)) {
    reach_operands(walk, value);
    return;
  }
  walk->footprint.local_size += size_of_copies(walk->module, value);
  EACH_INSTRUCTION (instruction, value) {
    if (LLVMIsAAllocaInst(instruction)) walk->footprint.local_size += fixed_size_of(instruction);
    reach_operands(walk, instruction);
  }
}

Footprint footprint_of(LLVMModuleRef module, const LLVMValueRef *roots, size_t count) {
  Walk walk = {module, {table_new()}};
  for (size_t i = 0; i < count; i++) reach(&walk, roots[i]);
  while (walk.pending.count) visit(&walk, walk.pending.items[--walk.pending.count]);
  VECTOR_FREE(&walk.pending);
  return walk.footprint;
}

void footprint_destroy(Footprint *footprint) { table_free(footprint->reached); }
