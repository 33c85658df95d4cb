// Makes the C++ library's own uses of long double, as in <random>, compute in double. clang refuses
// that type in a program's device code, but lets the library's through with the host's format.
//
//   %y = fmul x86_fp80 %x, %r        ->   %y = fmul double %x, %r
//   store x86_fp80 %y, ptr %p             call void @__ferry_store_extended(ptr %p, double %y)
//
// Each instruction is first given narrowed operands and a widened result. Those casts then cancel.
#include "base/text.h"
#include "passes/library/library_bridge.h"
#include "passes/library/values.h"
#include "passes/pipeline.h"

#include <string.h>

static bool is_long(LLVMValueRef value) {
  return is_of_kind(LLVMTypeOf(value), LLVMX86_FP80TypeKind) ||
         is_of_kind(LLVMTypeOf(value), LLVMFP128TypeKind);
}

static bool involves_long(LLVMValueRef instruction) {
  for (int i = 0; i < LLVMGetNumOperands(instruction); i++)
    if (is_long(LLVMGetOperand(instruction, (unsigned)i))) return true;
  return is_long(instruction);
}

static bool is_in_library(LLVMValueRef function) {
  const char *name = ir_name(function);
  return text_starts_with(name, "_ZSt") || text_starts_with(name, "_ZNSt") ||
         text_starts_with(name, "_ZNKSt");
}

static bool passes_long(LLVMValueRef function) {
  for (unsigned i = 0; i < LLVMCountParams(function); i++)
    if (is_long(LLVMGetParam(function, i))) return true;
  return false;
}

static Values long_instructions(LLVMValueRef function) {
  Values found = {0};
  EACH_INSTRUCTION (instruction, function)
    if (involves_long(instruction)) values_add(&found, instruction);
  return found;
}

// So that no function's type has to change.
static void inline_long_calls(LLVMValueRef function) {
  enum { DEEPEST = 8 };
  bool has_changed = true;
  for (int depth = 0; has_changed && depth < DEEPEST; depth++) {
    has_changed = false;
    Values found = long_instructions(function), calls = {0};
    FOR_EACH (call, &found)
      if (ir_callee(*call) && !LLVMIsDeclaration(ir_callee(*call))) values_add(&calls, *call);
    FOR_EACH (call, &calls) has_changed |= inline_call(*call);
    VECTOR_FREE(&found);
    VECTOR_FREE(&calls);
  }
}

static LLVMTypeRef double_type(void) { return LLVMDoubleTypeInContext(ir_context()); }

static LLVMValueRef narrowed(LLVMValueRef before, LLVMValueRef value) {
  return is_long(value) ? LLVMBuildFPTrunc(ir_before(before), value, double_type(), "") : value;
}

static const char *format_of(LLVMValueRef value) {
  return is_of_kind(LLVMTypeOf(value), LLVMFP128TypeKind) ? "quadruple" : "extended";
}

static LLVMValueRef narrow_phi(LLVMValueRef phi) {
  LLVMValueRef narrow = LLVMBuildPhi(ir_before(phi), double_type(), "");
  for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
    LLVMBasicBlockRef block = LLVMGetIncomingBlock(phi, i);
    LLVMValueRef value = narrowed(LLVMGetBasicBlockTerminator(block), LLVMGetIncomingValue(phi, i));
    LLVMAddIncoming(narrow, &value, &block, 1);
  }
  return narrow;
}

// "llvm.floor.f80" becomes "llvm.floor.f64", and "floorl" becomes "floor". NULL for other
// functions.
static const char *narrow_name(const char *name) {
  if (text_starts_with(name, "llvm.log.") || strcmp(name, "logl") == 0) return "__ferry_long_log";
  const char *suffix = strrchr(name, '.');
  if (text_ends_with(name, ".f80") || text_ends_with(name, ".f128"))
    return string_format("%.*s.f64", (int)(suffix - name), name);
  if (*name == '_' || !text_ends_with(name, "l") || strcmp(name, "modfl") == 0) return NULL;
  return string_format("%.*s", (int)strlen(name) - 1, name);
}

// NULL for an instruction that it does not know.
static LLVMValueRef narrow_operation(LLVMValueRef instruction, LLVMValueRef *in, unsigned count) {
  LLVMBuilderRef builder = ir_before(instruction);
  LLVMTypeRef type = is_long(instruction) ? double_type() : LLVMTypeOf(instruction);
  LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
  if (LLVMIsABinaryOperator(instruction)) return LLVMBuildBinOp(builder, opcode, in[0], in[1], "");
  switch (opcode) {
  case LLVMFNeg: return LLVMBuildFNeg(builder, in[0], "");
  case LLVMFCmp: return LLVMBuildFCmp(builder, LLVMGetFCmpPredicate(instruction), in[0], in[1], "");
  case LLVMSelect: return LLVMBuildSelect(builder, in[0], in[1], in[2], "");
  case LLVMFPExt:
  case LLVMFPTrunc: return LLVMBuildFPCast(builder, in[0], type, "");
  case LLVMFPToSI:
  case LLVMFPToUI:
  case LLVMSIToFP:
  case LLVMUIToFP: return LLVMBuildCast(builder, opcode, in[0], type, "");
  case LLVMLoad:
    return ir_call(builder, type, string_format("__ferry_load_%s", format_of(instruction)),
                   ARGUMENTS(LLVMBuildPointerCast(builder, in[0], ir_pointer_type(), "")));
  case LLVMStore:
    return ir_call(builder, type,
                   string_format("__ferry_store_%s", format_of(LLVMGetOperand(instruction, 0))),
                   ARGUMENTS(LLVMBuildPointerCast(builder, in[1], ir_pointer_type(), ""), in[0]));
  default: break;
  }
  const char *name = ir_callee(instruction) ? narrow_name(ir_name(ir_callee(instruction))) : NULL;
  return name ? ir_call(builder, type, name, in, count - 1) : NULL;
}

static void narrow(LLVMValueRef instruction) {
  enum { MOST_OPERANDS = 4 }; // those of a call of fma
  unsigned count = (unsigned)LLVMGetNumOperands(instruction);
  LLVMValueRef operands[MOST_OPERANDS] = {0}, result, next = instruction;
  if (LLVMIsAPHINode(instruction)) {
    result = narrow_phi(instruction);
    while (LLVMIsAPHINode(next)) next = LLVMGetNextInstruction(next);
  } else {
    if (count > MOST_OPERANDS) return;
    for (unsigned i = 0; i < count; i++)
      operands[i] = narrowed(instruction, LLVMGetOperand(instruction, i));
    if (!(result = narrow_operation(instruction, operands, count))) return;
  }
  if (is_long(instruction))
    result = LLVMBuildFPExt(ir_before(next), result, LLVMTypeOf(instruction), "");
  ir_replace(instruction, result);
}

static void cancel_casts(LLVMValueRef function) {
  EACH_INSTRUCTION (cast, function) {
    if (!LLVMIsAFPTruncInst(cast) || !is_long(LLVMGetOperand(cast, 0))) continue;
    LLVMValueRef wide = LLVMGetOperand(cast, 0);
    if (LLVMIsAFPExtInst(wide)) ir_replace(cast, LLVMGetOperand(wide, 0));
    if (LLVMIsAConstantFP(wide)) ir_replace(cast, narrowed(cast, wide));
  }
  EACH_INSTRUCTION (cast, function)
    if (LLVMIsAFPExtInst(cast) && is_long(cast) && !LLVMGetFirstUse(cast))
      LLVMInstructionEraseFromParent(cast);
}

void pass_long_double(LLVMModuleRef module) {
  EACH_FUNCTION (function, module) {
    if (!is_in_library(function) || passes_long(function)) continue;
    inline_long_calls(function);
    Values found = long_instructions(function);
    FOR_EACH (instruction, &found) narrow(*instruction);
    if (found.count) cancel_casts(function);
    VECTOR_FREE(&found);
  }
}
