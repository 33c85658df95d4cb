// Spells out a reduction among the teams that their serial code meets, so that all threads of the
// last team fold the records, in a parallel region like any other.
//
//   %is_main = call @__kmpc_nvptx_teams_reduce_nowait_v2(..., list, ..., store, _, load, combine)
//
//   ->   if (teams == 1) return 1;
//        store(records, team, list);
//        if (!__ferry_is_last_team()) return 0;
//        parallel { if (__ferry_fold_teams(own, ...)) list = own; }
//        return 1;
#include "passes/lower/kernel.h"
#include "passes/normalize/regions.h"
#include "passes/pipeline.h"
#include "passes/repair/reductions.h"
#include "wire/lowering.h"

static bool is_serial(LLVMValueRef function) {
  EACH_INSTRUCTION (instruction, function)
    if (ir_calls(instruction, KERNEL_START)) return true;
  LLVMUseRef use = LLVMGetFirstUse(function);
  if (!use || LLVMGetNextUse(use) || ir_callee(LLVMGetUser(use)) != function) return false;
  return is_serial(ir_function_of(LLVMGetUser(use)));
}

static LLVMValueRef write_fold(LLVMValueRef reduction, const Values *values) {
  LLVMTypeRef parameters[] = {ir_pointer_type(), ir_pointer_type(), ir_pointer_type()};
  LLVMValueRef fold =
      ir_add_helper(ir_function_of(reduction), "fold",
                    LLVMFunctionType(ir_void_type(), parameters, COUNT_OF(parameters), false));
  LLVMBuilderRef builder = ir_at_end(LLVMGetEntryBasicBlock(fold));
  LLVMValueRef own = reduction_add_list(builder, fold, values);
  LLVMValueRef has_result = ir_call(builder, ir_int_type(1), TEAMS_FOLD,
                                    ARGUMENTS(own, LLVMGetOperand(reduction, TEAMS_SHUFFLE),
                                              LLVMGetOperand(reduction, TEAMS_GATHER),
                                              LLVMGetOperand(reduction, TEAMS_LOAD),
                                              LLVMGetOperand(reduction, TEAMS_COMBINE)));
  LLVMBasicBlockRef keep = ir_add_block(fold), end = ir_add_block(fold);
  LLVMBuildCondBr(builder, has_result, keep, end);
  reduction_copy_list(ir_at_end(keep), LLVMGetParam(fold, BODY_FIRST_CAPTURE), own, values);
  LLVMBuildBr(ir_at_end(keep), end);
  LLVMBuildRetVoid(ir_at_end(end));
  return fold;
}

// Goes on in a new block if `condition` holds.
static LLVMBuilderRef return_unless(LLVMBuilderRef builder, LLVMValueRef condition, int result) {
  LLVMValueRef function = LLVMGetBasicBlockParent(LLVMGetInsertBlock(builder));
  LLVMBasicBlockRef leave = ir_add_block(function), rest = ir_add_block(function);
  LLVMBuildCondBr(builder, condition, rest, leave);
  LLVMBuildRet(ir_at_end(leave), ir_int32(result));
  return ir_at_end(rest);
}

static LLVMValueRef write_reduction(LLVMValueRef reduction, const Values *values) {
  LLVMValueRef fold = write_fold(reduction, values);
  LLVMTypeRef pointer = ir_pointer_type(), number = ir_int_type(32);
  LLVMValueRef function = ir_add_helper(ir_function_of(reduction), "reduce_teams",
                                        LLVMFunctionType(number, &pointer, 1, false));
  LLVMValueRef list = LLVMGetParam(function, 0);
  LLVMBuilderRef builder = ir_at_end(LLVMGetEntryBasicBlock(function));
  LLVMValueRef teams = ir_call(builder, number, "__kmpc_get_hardware_num_blocks", NULL, 0);
  builder = return_unless(builder, LLVMBuildICmp(builder, LLVMIntNE, teams, ir_int32(1), ""), 1);

  LLVMValueRef records = ir_call(builder, pointer, "__ferry_records", NULL, 0);
  LLVMValueRef team = ir_call(builder, number, "__ferry_team_number", NULL, 0);
  ir_call_function(builder, LLVMGetOperand(reduction, TEAMS_STORE), ARGUMENTS(records, team, list));
  builder =
      return_unless(builder, ir_call(builder, ir_int_type(1), "__ferry_is_last_team", NULL, 0), 0);

  region_build(builder, REGION_FOLDS_TEAMS, fold, &(Values){&list, 1});
  LLVMBuildRet(builder, ir_int32(1));
  return function;
}

void pass_teams_reductions(LLVMModuleRef module) {
  Values reductions = ir_calls_of(module, TEAMS_REDUCTION);
  FOR_EACH (reduction, &reductions) {
    Values values = reduction_values(LLVMGetOperand(*reduction, TEAMS_SHUFFLE));
    if (values.count && is_serial(ir_function_of(*reduction))) {
      LLVMValueRef function = write_reduction(*reduction, &values);
      ir_replace(*reduction, ir_call_function(ir_before(*reduction), function,
                                              ARGUMENTS(LLVMGetOperand(*reduction, TEAMS_LIST))));
    }
    VECTOR_FREE(&values);
  }
  VECTOR_FREE(&reductions);
}
