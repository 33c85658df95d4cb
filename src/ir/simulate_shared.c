// A shared variable's address is a constant on a GPU. Here it is an offset in the running team's
// block, so each constant that holds one becomes instructions.
#include "base/range_tree.h"
#include "ir/simulate.h"

enum { DYNAMIC_ALIGNMENT = 16 };

typedef struct {
  RangeTree offsets;            // of each variable, as a constant
  RangeTree affected;           // the variables, and the constants that are made of any
  LLVMValueRef function, block; // the address of the block, once that function has asked for it
} Layout;

static void note_affected(Layout *layout, LLVMValueRef constant) {
  if (range_tree_get(&layout->affected, (uintptr_t)constant)) return;
  ir_require(range_tree_put(&layout->affected, (uintptr_t)constant, constant));
  EACH_USE (use, constant) {
    LLVMValueRef user = LLVMGetUser(use);
    if (LLVMIsAGlobalValue(user))
      ir_die(
          error_advise(error_new(ERROR_INVALID, "%s starts out as the address of a shared variable",
                                 ir_name(user)),
                       "assign it in the kernel, since each team has its own"));
    if (LLVMIsAConstant(user)) note_affected(layout, user);
  }
}

static void place(Layout *layout, LLVMValueRef variable, uint64_t offset) {
  ir_require(range_tree_put(&layout->offsets, (uintptr_t)variable, ir_int32(offset)));
  note_affected(layout, variable);
}

// Variables that are only declared all name the dynamic shared memory.
static void lay_out(Simulation *simulation, Layout *layout) {
  LLVMTargetDataRef sizes = LLVMGetModuleDataLayout(simulation->module);
  uint64_t end = 0, most_alignment = DYNAMIC_ALIGNMENT;
  EACH_GLOBAL (global, simulation->module) {
    if (!is_shared_variable(global)) continue;
    uint64_t alignment = LLVMPreferredAlignmentOfGlobal(sizes, global);
    most_alignment = MAX(most_alignment, alignment);
    if (LLVMIsDeclaration(global)) continue;
    place(layout, global, align_up(end, alignment));
    end = align_up(end, alignment) + LLVMABISizeOfType(sizes, LLVMGlobalGetValueType(global));
  }
  simulation->shared_size = (uint32_t)align_up(end, most_alignment);
  simulation->shared_alignment = (uint32_t)most_alignment;
  EACH_GLOBAL (global, simulation->module)
    if (is_shared_variable(global) && LLVMIsDeclaration(global))
      place(layout, global, simulation->shared_size);
}

static LLVMValueRef rebuild(const Layout *layout, LLVMBuilderRef builder, LLVMValueRef constant);

static LLVMValueRef rebuild_expression(LLVMBuilderRef builder, LLVMValueRef expression,
                                       const Values *operands) {
  LLVMOpcode opcode = LLVMGetConstOpcode(expression);
  LLVMValueRef *items = operands->items;
  if (!items) return expression;
  if (opcode == LLVMGetElementPtr)
    return LLVMBuildGEP2(builder, LLVMGetGEPSourceElementType(expression), items[0], items + 1,
                         (unsigned)operands->count - 1, "");
  return operands->count == 1 ? LLVMBuildCast(builder, opcode, *items, LLVMTypeOf(expression), "")
                              : LLVMBuildBinOp(builder, opcode, items[0], items[1], "");
}

static LLVMValueRef rebuild_aggregate(LLVMBuilderRef builder, LLVMValueRef aggregate,
                                      const Values *members) {
  LLVMValueRef value = LLVMGetPoison(LLVMTypeOf(aggregate));
  for (unsigned i = 0; i < members->count; i++)
    value = LLVMIsAConstantVector(aggregate)
                ? LLVMBuildInsertElement(builder, value, members->items[i], ir_int32(i), "")
                : LLVMBuildInsertValue(builder, value, members->items[i], i, "");
  return value;
}

static LLVMValueRef rebuild(const Layout *layout, LLVMBuilderRef builder, LLVMValueRef constant) {
  if (!range_tree_get(&layout->affected, (uintptr_t)constant)) return constant;
  LLVMValueRef offset = range_tree_get(&layout->offsets, (uintptr_t)constant);
  if (offset)
    return LLVMBuildGEP2(builder, LLVMInt8TypeInContext(ir_context()), layout->block, &offset, 1,
                         "");
  Values operands = {0};
  for (int i = 0; i < LLVMGetNumOperands(constant); i++)
    values_add(&operands, rebuild(layout, builder, LLVMGetOperand(constant, i)));
  LLVMValueRef value = LLVMIsAConstantExpr(constant)
                           ? rebuild_expression(builder, constant, &operands)
                           : rebuild_aggregate(builder, constant, &operands);
  VECTOR_FREE(&operands);
  return value;
}

static void ask_for_block(Layout *layout, LLVMValueRef function) {
  if (layout->function == function) return;
  LLVMBuilderRef builder = ir_before(LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function)));
  LLVMValueRef block = ir_call(builder, ir_pointer_type(), SHARED_MEMORY_HOOK, NULL, 0);
  layout->function = function;
  layout->block = LLVMBuildAddrSpaceCast(builder, block,
                                         LLVMPointerTypeInContext(ir_context(), SHARED_SPACE), "");
}

// A phi's value has to exist on each edge that brings it, and be the same one on all of them.
static void rewrite_operands(Layout *layout, LLVMValueRef function, LLVMValueRef instruction) {
  int count = LLVMGetNumOperands(instruction);
  for (int i = 0; i < count; i++) {
    LLVMValueRef old = LLVMGetOperand(instruction, i);
    if (!LLVMIsAConstant(old) || !range_tree_get(&layout->affected, (uintptr_t)old)) continue;
    ask_for_block(layout, function);
    LLVMValueRef place =
        LLVMIsAPHINode(instruction) ? LLVMGetNextInstruction(layout->block) : instruction;
    LLVMValueRef value = rebuild(layout, ir_before(place), old);
    for (int same = i; same < count; same++)
      if (LLVMGetOperand(instruction, same) == old) LLVMSetOperand(instruction, same, value);
  }
}

void simulate_shared_memory(Simulation *simulation) {
  Layout layout = {0};
  lay_out(simulation, &layout);
  EACH_FUNCTION (function, simulation->module)
    EACH_INSTRUCTION (instruction, function) rewrite_operands(&layout, function, instruction);
  EACH_GLOBAL (global, simulation->module) {
    if (!is_shared_variable(global)) continue;
    LLVMReplaceAllUsesWith(global, LLVMGetPoison(LLVMTypeOf(global)));
    LLVMDeleteGlobal(global);
  }
  range_tree_destroy(&layout.offsets);
  range_tree_destroy(&layout.affected);
}
