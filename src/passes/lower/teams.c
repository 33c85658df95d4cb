// Writes the code that starts and ends each kernel's team, and that runs each parallel region.
//
//   call @__ferry_parallel(flags, if, threads, @body, %a, %b)
//
//   ->   %captures = {%a, %b}
//        call @__ferry_run_in_block(flags, if, threads, @body_thunk, %captures, 16)
//
// where the thunk unpacks them and calls the body. device/parallel.c has the three ways to run it.
#include "passes/lower/kernel.h"
#include "passes/lower/runtime.h"
#include "passes/normalize/regions.h"
#include "passes/pipeline.h"
#include "wire/lowering.h"

static unsigned capture_count(LLVMValueRef region) {
  return LLVMGetNumArgOperands(region) - REGION_FIRST_CAPTURE;
}

static LLVMTypeRef type_of_captures(LLVMValueRef region) {
  LLVMTypeRef types[capture_count(region) + 1];
  for (unsigned i = 0; i < capture_count(region); i++)
    types[i] = LLVMTypeOf(LLVMGetOperand(region, REGION_FIRST_CAPTURE + i));
  return LLVMStructTypeInContext(ir_context(), types, capture_count(region), false);
}

static LLVMValueRef write_thunk(LLVMValueRef region, bool keeps_controls) {
  LLVMValueRef body = LLVMGetOperand(region, REGION_BODY);
  LLVMTypeRef pointer = ir_pointer_type(), captures = type_of_captures(region);
  LLVMValueRef thunk =
      ir_add_helper(body, "thunk", LLVMFunctionType(ir_void_type(), &pointer, 1, false));
  LLVMValueRef arguments[BODY_FIRST_CAPTURE + capture_count(region)];
  LLVMBuilderRef builder = ir_at_end(LLVMGetEntryBasicBlock(thunk));
  for (unsigned i = 0; i < BODY_FIRST_CAPTURE; i++) {
    arguments[i] = ir_add_variable(thunk, ir_int_type(32));
    LLVMBuildStore(builder, ir_int32(0), arguments[i]);
  }
  for (unsigned i = 0; i < capture_count(region); i++)
    arguments[BODY_FIRST_CAPTURE + i] =
        LLVMBuildLoad2(builder, LLVMStructGetTypeAtIndex(captures, i),
                       LLVMBuildStructGEP2(builder, captures, LLVMGetParam(thunk, 0), i, ""), "");
  LLVMValueRef controls =
      keeps_controls ? ir_call(builder, ir_int_type(64), "__ferry_inherit_controls", NULL, 0)
                     : NULL;
  ir_call_function(builder, body, arguments, COUNT_OF(arguments));
  if (controls) ir_call(builder, ir_void_type(), "__ferry_restore_controls", ARGUMENTS(controls));
  LLVMBuildRetVoid(builder);
  return thunk;
}

static void expand(LLVMValueRef region, const char *runner, bool keeps_controls) {
  LLVMValueRef thunk = write_thunk(region, keeps_controls);
  LLVMTypeRef type = type_of_captures(region);
  LLVMValueRef captures = ir_add_variable(ir_function_of(region), type);
  LLVMBuilderRef builder = ir_before(region);
  for (unsigned i = 0; i < capture_count(region); i++)
    LLVMBuildStore(builder, LLVMGetOperand(region, REGION_FIRST_CAPTURE + i),
                   LLVMBuildStructGEP2(builder, type, captures, i, ""));
  ir_call(builder, ir_void_type(), runner,
          ARGUMENTS(LLVMGetOperand(region, REGION_FLAGS), LLVMGetOperand(region, REGION_IF),
                    LLVMGetOperand(region, REGION_THREADS), thunk, captures,
                    ir_int64(ir_size_of(ir_module_of(region), type))));
  LLVMInstructionEraseFromParent(region);
}

static bool has_controls(LLVMValueRef function) {
  return kernel_context(function) & CONTEXT_HAS_CONTROLS;
}

static void expand_regions(LLVMModuleRef module) {
  CallGraph graph = graph_build(module);
  Table *of_main_threads = state_machine_functions(&graph);
  bool any_has_controls = false;
  EACH_FUNCTION (function, module) any_has_controls |= has_controls(function);
  Values regions = ir_calls_of(module, REGION_FUNCTION);
  FOR_EACH (region, &regions) {
    LLVMValueRef function = ir_function_of(*region);
    if (kernel_mode(function) == SPMD)
      expand(*region, "__ferry_run_in_block", has_controls(function));
    else
      expand(*region,
             table_get(of_main_threads, function) ? "__ferry_run_anywhere" : "__ferry_run_nested",
             any_has_controls);
  }
  VECTOR_FREE(&regions);
  table_free(of_main_threads);
  graph_free(&graph);
}

static void dismiss_workers_at_returns(LLVMValueRef kernel) {
  EACH_INSTRUCTION (instruction, kernel)
    if (LLVMIsAReturnInst(instruction))
      ir_call(ir_before(instruction), ir_void_type(), "__ferry_dismiss_workers", NULL, 0);
}

static void admit_main_thread(LLVMValueRef kernel, Mode mode) {
  if (mode == STATE_MACHINE) dismiss_workers_at_returns(kernel);
  LLVMBasicBlockRef code = ir_split_before(ir_after_variables(kernel)), end = ir_add_block(kernel);
  LLVMBuildRetVoid(ir_at_end(end));
  LLVMValueRef jump = LLVMGetBasicBlockTerminator(LLVMGetEntryBasicBlock(kernel));
  LLVMBuilderRef builder = ir_before(jump);
  LLVMValueRef is_main = mode == SERIAL
                             ? LLVMBuildIsNull(builder, build_thread_id(builder), "")
                             : ir_call(builder, ir_int_type(1), "__ferry_start_workers", NULL, 0);
  LLVMBuildCondBr(builder, is_main, code, end);
  LLVMInstructionEraseFromParent(jump);
}

void pass_teams(LLVMModuleRef module) {
  expand_regions(module);
  EACH_FUNCTION (function, module) {
    Mode mode = kernel_mode(function);
    if (mode == SERIAL || mode == STATE_MACHINE) admit_main_thread(function, mode);
  }
  runtime_release(module);
}
