// Has each kernel that may be queued tell the host that it has begun, when the host asks. A fault
// is then known to be that kernel's: see wire/queueing.h.
//
//   define ptx_kernel void @k(ptr %environment, ...)
// becomes
//   define ptx_kernel void @k(ptr %environment, ..., ptr %place)
//   if (place && this is the first thread of the first team) *place = mark;
#include "passes/analysis/call_graph.h"
#include "passes/pipeline.h"
#include "passes/variants/variant.h"
#include "wire/queueing.h"

#define MARKED_ATTRIBUTE "ferry-marks-start"

static LLVMValueRef is_first_thread(LLVMBuilderRef builder) {
  LLVMValueRef team = ir_call(builder, ir_int_type(32), "llvm.nvvm.read.ptx.sreg.ctaid.x", NULL, 0);
  LLVMValueRef thread = ir_call(builder, ir_int_type(32), "llvm.nvvm.read.ptx.sreg.tid.x", NULL, 0);
  return LLVMBuildIsNull(builder, LLVMBuildOr(builder, team, thread, ""), "");
}

static void add_start(LLVMValueRef kernel, LLVMValueRef mark) {
  kernel = ir_add_parameter(kernel, ir_pointer_type());
  ir_set_string_attribute(kernel, MARKED_ATTRIBUTE, "");
  LLVMValueRef place = LLVMGetLastParam(kernel);
  LLVMBasicBlockRef entry = LLVMGetEntryBasicBlock(kernel);
  LLVMBasicBlockRef body = ir_split_before(ir_after_variables(kernel));
  LLVMBasicBlockRef marking = LLVMInsertBasicBlockInContext(ir_context(), body, "");
  LLVMInstructionEraseFromParent(LLVMGetBasicBlockTerminator(entry));

  LLVMBuilderRef builder = ir_at_end(entry);
  LLVMValueRef is_asked = LLVMBuildIsNotNull(builder, place, "");
  LLVMBuildCondBr(builder, LLVMBuildAnd(builder, is_asked, is_first_thread(builder), ""), marking,
                  body);
  builder = ir_at_end(marking);
  LLVMSetVolatile(LLVMBuildStore(builder, mark, place), true);
  LLVMBuildBr(builder, body);
}

static LLVMValueRef reach_of(LLVMValueRef kernel) {
  return LLVMGetNamedGlobal(LLVMGetGlobalParent(kernel),
                            string_format("%s" REACH_SUFFIX, kernel_name_of(kernel)));
}

void pass_start_marks(LLVMModuleRef module) {
  Values kernels = {0};
  EACH_FUNCTION (kernel, module)
    if (is_kernel(kernel) && reach_of(kernel) && !ir_string_attribute(kernel, MARKED_ATTRIBUTE))
      values_add(&kernels, kernel);
  FOR_EACH (kernel, &kernels)
    add_start(*kernel, LLVMGetAggregateElement(LLVMGetInitializer(reach_of(*kernel)), 0));
  VECTOR_FREE(&kernels);
}
