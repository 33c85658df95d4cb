// flang's combiner loops over whole arrays, and its first round is the operator on one element:
//
//   combine(a, b): for each i: a[i] += b[i]   ->   combine(a, b): a[0] += b[0]
//   step(x, y, own): copy `own` twice, make x and y the copies' first elements, and combine those
#include "flang/builder/array_reductions.h"

#include "passes/analysis/origins.h"
#include "passes/flang_constructs/team_turns.h"
#include "passes/ir.h"

enum { INTO, FROM, OWN, STEP_PARAMETERS };

static LLVMValueRef add_function_of_pointers(LLVMValueRef parent, const char *suffix,
                                             unsigned count) {
  LLVMTypeRef pointers[] = {ir_pointer_type(), ir_pointer_type(), ir_pointer_type()};
  return ir_add_helper(parent, suffix, LLVMFunctionType(ir_void_type(), pointers, count, false));
}

LLVMValueRef array_reduction_add_combiner(LLVMValueRef parent) {
  ir_use_context(LLVMGetTypeContext(LLVMTypeOf(parent)));
  return add_function_of_pointers(parent, "combine", 2);
}

static bool writes_element(LLVMValueRef instruction) {
  if (!LLVMIsAStoreInst(instruction)) return false;
  Origins origins = origins_of(ir_module_of(instruction), ir_accessed_address(instruction));
  bool is_local = origins.objects.count == 1 && LLVMIsAAllocaInst(*origins.objects.items);
  VECTOR_FREE(&origins.objects);
  return !is_local;
}

static LLVMValueRef store_of_element(LLVMValueRef combiner, LLVMValueRef construct) {
  LLVMValueRef store = NULL;
  size_t count = 0;
  EACH_INSTRUCTION (instruction, combiner) {
    if (!writes_element(instruction)) continue;
    store = instruction;
    count++;
  }
  if (count == 1) return store;
  ir_die_at(construct,
            error_advise(error_new(ERROR_INVALID, "flang cannot reduce such an array on a GPU"),
                         "reduce an array of numbers or logicals for each component"));
}

static void return_after(LLVMValueRef instruction) {
  LLVMBasicBlockRef block = LLVMGetInstructionParent(instruction);
  ir_split_before(LLVMGetNextInstruction(instruction));
  LLVMInstructionEraseFromParent(LLVMGetBasicBlockTerminator(block));
  LLVMBuildRetVoid(ir_at_end(block));
}

// A descriptor starts with the address of the first element.
static LLVMValueRef write_step(const ArrayReduction *reduction) {
  LLVMValueRef step = add_function_of_pointers(reduction->combiner, "step", STEP_PARAMETERS);
  LLVMValueRef views[2];
  LLVMBuilderRef builder = ir_at_end(LLVMGetEntryBasicBlock(step));
  LLVMValueRef own = LLVMBuildLoad2(builder, reduction->descriptor, LLVMGetParam(step, OWN), "");
  for (unsigned side = INTO; side <= FROM; side++) {
    views[side] = ir_add_variable(step, reduction->descriptor);
    LLVMBuildStore(builder, LLVMBuildInsertValue(builder, own, LLVMGetParam(step, side), 0, ""),
                   views[side]);
  }
  ir_call_function(builder, reduction->combiner, views, COUNT_OF(views));
  LLVMBuildRetVoid(builder);
  return step;
}

// NULL unless the operator is a sum for which GPUs have an instruction.
static LLVMValueRef write_atomic_step(LLVMValueRef combiner, LLVMValueRef result, uint64_t size) {
  bool is_real = LLVMIsAInstruction(result) && LLVMGetInstructionOpcode(result) == LLVMFAdd;
  bool is_integer = LLVMIsAInstruction(result) && LLVMGetInstructionOpcode(result) == LLVMAdd;
  if (!(is_real || is_integer) || (size != sizeof(uint32_t) && size != sizeof(uint64_t)) ||
      !LLVMIsALoadInst(LLVMGetOperand(result, 0)) || !LLVMIsALoadInst(LLVMGetOperand(result, 1)))
    return NULL;
  LLVMValueRef step = add_function_of_pointers(combiner, "atomic_step", STEP_PARAMETERS);
  LLVMBuilderRef builder = ir_at_end(LLVMGetEntryBasicBlock(step));
  LLVMValueRef term = LLVMBuildLoad2(builder, LLVMTypeOf(result), LLVMGetParam(step, FROM), "");
  // A zero is not added, since that element of the original may not be mapped.
  LLVMBasicBlockRef add = ir_add_block(step), done = ir_add_block(step);
  LLVMValueRef zero = LLVMConstNull(LLVMTypeOf(term));
  LLVMBuildCondBr(builder,
                  is_real ? LLVMBuildFCmp(builder, LLVMRealUNE, term, zero, "")
                          : LLVMBuildICmp(builder, LLVMIntNE, term, zero, ""),
                  add, done);
  builder = ir_at_end(add);
  LLVMBuildAtomicRMW(builder, is_real ? LLVMAtomicRMWBinOpFAdd : LLVMAtomicRMWBinOpAdd,
                     LLVMGetParam(step, INTO), term, LLVMAtomicOrderingMonotonic, false);
  LLVMBuildBr(builder, done);
  LLVMBuildRetVoid(ir_at_end(done));
  return step;
}

void array_reduction_build(const ArrayReduction *reduction, LLVMValueRef before) {
  LLVMValueRef store = store_of_element(reduction->combiner, before);
  LLVMValueRef result = LLVMGetOperand(store, 0), own = reduction->own;
  uint64_t size = ir_size_of(ir_module_of(store), LLVMTypeOf(result));
  return_after(store);
  LLVMValueRef step = write_step(reduction), atomic_step = NULL;
  if (reduction->among_teams) atomic_step = write_atomic_step(reduction->combiner, result, size);
  LLVMBuilderRef builder = ir_before(before);
  if (!reduction->is_folded)
    ir_call(builder, ir_void_type(), ARRAY_FOLD, ARGUMENTS(own, ir_int64(size), step));
  ir_call(builder, ir_void_type(),
          reduction->among_teams && !atomic_step ? ARRAY_UNDER_LOCKS : "__ferry_combine_array",
          ARGUMENTS(reduction->original, own, ir_int64(size), atomic_step ? atomic_step : step));
}
