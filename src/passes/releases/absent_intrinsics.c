// Replaces the intrinsics that this release's code generators do not have. Until here they are
// plain declarations, which the other passes and the simulator know by name.
//
//   call i32 @llvm.nvvm.activemask()   ->   call i32 asm sideeffect "activemask.b32 $0;", "=r"()
#include "base/text.h"
#include "passes/ir.h"
#include "passes/pipeline.h"

#include <string.h>

typedef struct {
  const char *name, *assembly, *constraints;
} Intrinsic;

static const Intrinsic intrinsics[] = {
    {"llvm.nvvm.activemask", "activemask.b32 $0;", "=r"},
    {"llvm.nvvm.nanosleep", "nanosleep.u32 $0;", "r"},
    {"llvm.nvvm.read.ptx.sreg.globaltimer", "mov.u64 $0, %globaltimer;", "=l"},
};

static void write_out(LLVMValueRef call, const Intrinsic *intrinsic) {
  LLVMValueRef code =
      LLVMGetInlineAsm(LLVMGetCalledFunctionType(call), intrinsic->assembly,
                       strlen(intrinsic->assembly), intrinsic->constraints,
                       strlen(intrinsic->constraints), true, false, LLVMInlineAsmDialectATT, false);
  LLVMSetOperand(call, LLVMGetNumArgOperands(call), code);
  unsigned convergent = LLVMGetEnumAttributeKindForName("convergent", strlen("convergent"));
  LLVMAddCallSiteAttribute(call, LLVMAttributeFunctionIndex,
                           LLVMCreateEnumAttribute(ir_context(), convergent, 0));
}

// From gfx11 on, the clock is the answer to a message.
static void read_amd_clock(LLVMValueRef call) {
  enum { GET_REAL_TIME = 131 };
  const char *processor = ir_string_attribute(ir_function_of(call), "target-cpu");
  bool has_instruction =
      !processor || strlen(processor) < strlen("gfx1000") || text_starts_with(processor, "gfx10");
  LLVMBuilderRef builder = ir_before(call);
  ir_replace(call, has_instruction
                       ? ir_call(builder, ir_int_type(64), "llvm.amdgcn.s.memrealtime", NULL, 0)
                       : ir_call(builder, ir_int_type(64), "llvm.amdgcn.s.sendmsg.rtn.i64",
                                 ARGUMENTS(ir_int32(GET_REAL_TIME))));
}

static Values calls_if_absent(LLVMModuleRef module, const char *name) {
  return LLVMLookupIntrinsicID(name, strlen(name)) ? (Values){0} : ir_calls_of(module, name);
}

void pass_absent_intrinsics(LLVMModuleRef module) {
  for (const Intrinsic *each = intrinsics; each < intrinsics + COUNT_OF(intrinsics); each++) {
    Values calls = calls_if_absent(module, each->name);
    FOR_EACH (call, &calls)
      if (ir_is_for_real_nvidia(ir_function_of(*call))) write_out(*call, each);
    VECTOR_FREE(&calls);
  }
  Values readings = calls_if_absent(module, "llvm.readsteadycounter");
  FOR_EACH (call, &readings) read_amd_clock(*call);
  VECTOR_FREE(&readings);
}
