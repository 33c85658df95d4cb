// Repairs the loop that combines two arrays of constant length in a scan. clang takes the whole
// right-hand array for its element, so it steps too far, and computes with it, which is not valid
// IR.
//
//   %right = load [3 x i16], ptr %from              ->   load i16, ptr %from
//   %wide = fptosi [3 x i16] %right to i32          ->   sext, as for the left-hand element
//   %next = getelementptr [3 x i16], ptr %from, 1   ->   getelementptr i16, ptr %from, 1
#include "passes/clauses/tracing.h"
#include "passes/pipeline.h"

// The getelementptr with which a loop moves the pointer `cursor` on by one element, or NULL.
static LLVMValueRef step_of(LLVMValueRef cursor) {
  if (!has_opcode(cursor, LLVMPHI) || LLVMCountIncoming(cursor) != 2) return NULL;
  LLVMValueRef step = LLVMGetIncomingValue(cursor, 1);
  bool is_step = LLVMIsAGetElementPtrInst(step) && LLVMGetNumOperands(step) == 2 &&
                 LLVMGetOperand(step, 0) == cursor && LLVMGetOperand(step, 1) == ir_int32(1);
  return is_step ? step : NULL;
}

static bool is_array(LLVMTypeRef type) { return LLVMGetTypeKind(type) == LLVMArrayTypeKind; }

static LLVMTypeRef innermost_element(LLVMTypeRef type) {
  while (is_array(type)) type = LLVMGetElementType(type);
  return type;
}

// Both sides of the operator have one type, and so are converted alike.
static LLVMOpcode conversion_like(LLVMValueRef conversion, LLVMValueRef left) {
  EACH_USE (use, left) {
    LLVMValueRef cast = LLVMIsALoadInst(LLVMGetUser(use)) ? only_user(LLVMGetUser(use)) : NULL;
    if (cast && LLVMIsACastInst(cast) && LLVMTypeOf(cast) == LLVMTypeOf(conversion))
      return LLVMGetInstructionOpcode(cast);
  }
  return LLVMGetInstructionOpcode(conversion);
}

static void use_element(LLVMValueRef user, LLVMValueRef array, LLVMValueRef element,
                        LLVMValueRef left) {
  if (LLVMIsACastInst(user)) {
    ir_replace(user, LLVMBuildCast(ir_before(user), conversion_like(user, left), element,
                                   LLVMTypeOf(user), ""));
    return;
  }
  for (int i = 0; i < LLVMGetNumOperands(user); i++) {
    LLVMValueRef operand = LLVMGetOperand(user, i);
    if (operand == array)
      LLVMSetOperand(user, i, element);
    else if (LLVMIsAConstant(operand) && LLVMTypeOf(operand) == LLVMTypeOf(array))
      LLVMSetOperand(user, i, LLVMConstNull(LLVMTypeOf(element)));
  }
}

static void load_element(LLVMValueRef load, LLVMTypeRef type, LLVMValueRef left) {
  LLVMValueRef element = LLVMBuildLoad2(ir_before(load), type, LLVMGetOperand(load, 0), "");
  LLVMSetAlignment(element, LLVMGetAlignment(load));
  while (LLVMGetFirstUse(load))
    use_element(LLVMGetUser(LLVMGetFirstUse(load)), load, element, left);
  LLVMInstructionEraseFromParent(load);
}

static void repair(LLVMValueRef right, LLVMValueRef left) {
  LLVMValueRef step = step_of(right);
  LLVMTypeRef array = LLVMGetGEPSourceElementType(step), element = innermost_element(array);
  if (!is_array(array) || is_array(LLVMGetGEPSourceElementType(step_of(left)))) return;
  ir_replace(step, LLVMBuildGEP2(ir_before(step), element, right, ARGUMENTS(ir_int32(1)), ""));
  EACH_USE (use, right) {
    LLVMValueRef user = LLVMGetUser(use);
    if (LLVMIsALoadInst(user) && LLVMTypeOf(user) == array) load_element(user, element, left);
  }
}

// The program's own loops keep their pointers in variables, so only clang's start with two cursors.
void pass_scan_arrays(LLVMModuleRef module) {
  if (!LLVMGetNamedFunction(module, "llvm.log2.f64")) return;
  EACH_FUNCTION (function, module) {
    EACH_BLOCK (block, function) {
      LLVMValueRef right = LLVMGetFirstInstruction(block);
      if (step_of(right) && step_of(LLVMGetNextInstruction(right)))
        repair(right, LLVMGetNextInstruction(right));
    }
  }
}
