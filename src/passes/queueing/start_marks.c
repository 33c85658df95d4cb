// Has each kernel that may be queued tell the host that it has begun, when the host asks. A fault
// is then known to be that kernel's: see wire/queueing.h.
//
//   define ptx_kernel void @k(ptr %environment, ...)
// begins with
//   index = environment % 256;  environment -= index;
//   if (index && this is the first thread of the first team) __ferry_start_marks[index] = mark;
#include "passes/analysis/call_graph.h"
#include "passes/pipeline.h"
#include "passes/variants/variant.h"
#include "wire/queueing.h"

static LLVMValueRef marks_of(LLVMModuleRef module) {
  LLVMValueRef marks = LLVMGetNamedGlobal(module, START_MARKS_SYMBOL);
  if (marks) return marks;
  marks =
      LLVMAddGlobalInAddressSpace(module, ir_pointer_type(), START_MARKS_SYMBOL, CONSTANT_SPACE);
  LLVMSetInitializer(marks, LLVMConstNull(ir_pointer_type()));
  LLVMSetExternallyInitialized(marks, true);
  LLVMSetVisibility(marks, LLVMProtectedVisibility);
  return marks;
}

// Takes the index out of the launch environment's address, and returns it.
static LLVMValueRef split_address(LLVMBuilderRef builder, LLVMValueRef environment) {
  LLVMValueRef bits = LLVMBuildPtrToInt(builder, environment, ir_int_type(64), "");
  LLVMValueRef index = LLVMBuildAnd(builder, bits, ir_int64(START_MARK_COUNT - 1), "");
  LLVMValueRef back = LLVMBuildNeg(builder, index, "");
  LLVMValueRef address = LLVMBuildGEP2(builder, ir_int_type(8), environment, &back, 1, "");
  LLVMReplaceAllUsesWith(environment, address);
  LLVMSetOperand(bits, 0, environment);
  LLVMSetOperand(address, 0, environment);
  return index;
}

static LLVMValueRef is_first_thread(LLVMBuilderRef builder) {
  LLVMValueRef team = ir_call(builder, ir_int_type(32), "llvm.nvvm.read.ptx.sreg.ctaid.x", NULL, 0);
  LLVMValueRef thread = ir_call(builder, ir_int_type(32), "llvm.nvvm.read.ptx.sreg.tid.x", NULL, 0);
  return LLVMBuildIsNull(builder, LLVMBuildOr(builder, team, thread, ""), "");
}

static void write_mark(LLVMBuilderRef builder, LLVMValueRef marks, LLVMValueRef index,
                       LLVMValueRef mark) {
  LLVMValueRef first = LLVMBuildLoad2(builder, ir_pointer_type(), marks, "");
  LLVMValueRef place = LLVMBuildGEP2(builder, LLVMTypeOf(mark), first, &index, 1, "");
  LLVMSetVolatile(LLVMBuildStore(builder, mark, place), true);
}

static void add_start(LLVMValueRef kernel, LLVMValueRef mark) {
  LLVMBasicBlockRef entry = LLVMGetEntryBasicBlock(kernel);
  LLVMBasicBlockRef body = ir_split_before(ir_after_variables(kernel));
  LLVMBasicBlockRef marking = LLVMInsertBasicBlockInContext(ir_context(), body, "");
  LLVMInstructionEraseFromParent(LLVMGetBasicBlockTerminator(entry));

  LLVMBuilderRef builder = ir_at_end(entry);
  LLVMValueRef index = split_address(builder, LLVMGetParam(kernel, 0));
  LLVMValueRef is_asked = LLVMBuildIsNotNull(builder, index, "");
  LLVMBuildCondBr(builder, LLVMBuildAnd(builder, is_asked, is_first_thread(builder), ""), marking,
                  body);
  builder = ir_at_end(marking);
  write_mark(builder, marks_of(LLVMGetGlobalParent(kernel)), index, mark);
  LLVMBuildBr(builder, body);
}

void pass_start_marks(LLVMModuleRef module) {
  if (LLVMGetNamedGlobal(module, START_MARKS_SYMBOL)) return;
  EACH_FUNCTION (kernel, module) {
    LLVMValueRef reach =
        LLVMGetNamedGlobal(module, string_format("%s" REACH_SUFFIX, kernel_name_of(kernel)));
    if (reach && is_kernel(kernel))
      add_start(kernel, LLVMGetAggregateElement(LLVMGetInitializer(reach), 0));
  }
}
