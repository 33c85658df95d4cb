// Keeps `device(omp_initial_device)` apart from a construct with no device clause. The compilers
// pass -1 for both, but only for the second as a constant (see front_end/device_clause.h).
//
//   call @__tgt_target_kernel(ptr @place, i64 %n, ...)
// becomes
//   %is_host = icmp eq i64 %n, -1
//   %device = select i1 %is_host, i64 CLAUSE_INITIAL_DEVICE, i64 %n
//   call @__tgt_target_kernel(ptr @place, i64 %device, ...)
#include "passes/ir.h"
#include "passes/pipeline.h"
#include "wire/device_number.h"

// Marks a module that has had the pass. Once the optimizer has merged calls, a variable may hold
// the -1 of an absent clause.
#define DONE "ferry.device_clauses"

enum { CONSTRUCT_DEVICE = 1, INTEROP_DEVICE = 4 };

static void translate(LLVMValueRef call, unsigned place) {
  if (LLVMGetNumArgOperands(call) <= place) return;
  LLVMValueRef number = LLVMGetOperand(call, place);
  LLVMTypeRef type = LLVMTypeOf(number);
  if (LLVMIsAConstant(number) || LLVMGetTypeKind(type) != LLVMIntegerTypeKind) return;
  LLVMBuilderRef builder = ir_before(call);
  LLVMValueRef initial = LLVMConstInt(type, (uint64_t)INITIAL_DEVICE, true);
  LLVMValueRef host = LLVMConstInt(type, (uint64_t)CLAUSE_INITIAL_DEVICE, true);
  LLVMValueRef is_host = LLVMBuildICmp(builder, LLVMIntEQ, number, initial, "");
  LLVMSetOperand(call, place, LLVMBuildSelect(builder, is_host, host, number, ""));
}

// The place of the device among the call's arguments, or 0.
static unsigned device_of(LLVMValueRef call) {
  if (ir_calls(call, "__tgt_target_kernel") || ir_calls(call, "__tgt_target_data_"))
    return CONSTRUCT_DEVICE;
  return ir_calls(call, "__tgt_interop_init") ? INTEROP_DEVICE : 0;
}

void pass_device_clauses(LLVMModuleRef module) {
  if (LLVMGetNamedMetadata(module, DONE, sizeof DONE - 1)) return;
  EACH_FUNCTION (function, module) {
    EACH_INSTRUCTION (call, function) {
      unsigned place = device_of(call);
      if (!place) continue;
      translate(call, place);
      LLVMGetOrInsertNamedMetadata(module, DONE, sizeof DONE - 1);
    }
  }
}
