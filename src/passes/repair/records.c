// Rewrites the functions that move a reduction's values to and from a team's record. The compilers'
// own assume too great an alignment, and the size that they tell the host can be too small.
//
//   store(records, team, list)     ->   for a short[7] and a double: records + 24 * team gets
//                                       the one at offset 0, and the other at 16
#include "passes/lower/environment.h"
#include "passes/pipeline.h"
#include "passes/repair/reductions.h"

enum { RECORDS, TEAM, LIST };

typedef enum { STORE, LOAD, COMBINE } Step;

// Returns the size.
static uint64_t lay_out(const Values *values, uint64_t *offsets) {
  uint64_t size = 0, alignment = 1;
  for (size_t i = 0; i < values->count; i++) {
    offsets[i] = align_up(size, reduction_alignment(values->items[i]));
    size = offsets[i] + ir_variable_size(values->items[i]);
    alignment = MAX(alignment, reduction_alignment(values->items[i]));
  }
  return align_up(MAX(size, 1), alignment);
}

static LLVMValueRef build_list_of_fields(LLVMBuilderRef builder, LLVMValueRef function,
                                         const Values *values) {
  uint64_t offsets[values->count];
  LLVMTypeRef record = LLVMArrayType2(ir_int_type(8), lay_out(values, offsets));
  LLVMValueRef list = ir_add_variable(function, LLVMArrayType2(ir_pointer_type(), values->count));
  for (size_t i = 0; i < values->count; i++) {
    LLVMValueRef field =
        LLVMBuildInBoundsGEP2(builder, record, LLVMGetParam(function, RECORDS),
                              ARGUMENTS(LLVMGetParam(function, TEAM), ir_int64(offsets[i])), "");
    LLVMBuildStore(builder, field, reduction_slot(builder, list, i));
  }
  return list;
}

static void rewrite(LLVMValueRef old, Step step, const Values *values, LLVMValueRef combiner) {
  LLVMValueRef function = ir_add_helper(combiner, "record", LLVMGlobalGetValueType(old));
  LLVMBuilderRef builder = ir_at_end(LLVMGetEntryBasicBlock(function));
  LLVMValueRef fields = build_list_of_fields(builder, function, values);
  LLVMValueRef list = LLVMGetParam(function, LIST);
  if (step == COMBINE)
    ir_call_function(builder, combiner, ARGUMENTS(list, fields));
  else
    reduction_copy_list(builder, step == STORE ? fields : list, step == STORE ? list : fields,
                        values);
  LLVMBuildRetVoid(builder);
  ir_replace_function(old, function);
}

static void repair(LLVMValueRef reduction) {
  LLVMValueRef shuffle = LLVMGetOperand(reduction, TEAMS_SHUFFLE);
  LLVMValueRef environment = environment_around(ir_function_of(reduction));
  LLVMValueRef combiner = reduction_combiner(shuffle);
  Values values = reduction_values(shuffle);
  if (values.count && environment && combiner) {
    uint64_t offsets[values.count];
    environment_fit_record(environment, lay_out(&values, offsets));
    rewrite(LLVMGetOperand(reduction, TEAMS_STORE), STORE, &values, combiner);
    rewrite(LLVMGetOperand(reduction, TEAMS_LOAD), LOAD, &values, combiner);
    rewrite(LLVMGetOperand(reduction, TEAMS_COMBINE), COMBINE, &values, combiner);
  }
  VECTOR_FREE(&values);
}

void pass_records(LLVMModuleRef module) {
  Values reductions = ir_calls_of(module, TEAMS_REDUCTION);
  FOR_EACH (reduction, &reductions) repair(*reduction);
  VECTOR_FREE(&reductions);
}
