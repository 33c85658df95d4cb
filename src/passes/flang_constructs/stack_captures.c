// On AMD, flang hands a value to a parallel region by its address on the stack, in the struct of
// the region's captures. No other thread could read it there, and so narrow a field cannot point to
// the place that the variable gets instead. Such fields become generic pointers.
//
//   %captures = alloca { ptr addrspace(5), ptr }   ->   %captures = alloca { ptr, ptr }
#include "passes/ir.h"
#include "passes/pipeline.h"

static bool is_stack_address(LLVMTypeRef type) {
  return LLVMGetTypeKind(type) == LLVMPointerTypeKind &&
         LLVMGetPointerAddressSpace(type) == STACK_SPACE;
}

static LLVMTypeRef widened(LLVMTypeRef type) {
  if (LLVMGetTypeKind(type) != LLVMStructTypeKind || !LLVMIsLiteralStruct(type)) return type;
  unsigned count = LLVMCountStructElementTypes(type);
  LLVMTypeRef fields[count + 1];
  LLVMGetStructElementTypes(type, fields);
  for (unsigned i = 0; i < count; i++)
    if (is_stack_address(fields[i])) fields[i] = ir_pointer_type();
  return LLVMStructTypeInContext(ir_context(), fields, count, LLVMIsPackedStruct(type));
}

// A task's captures are copied, by their old size.
static bool is_copied(LLVMValueRef address) {
  EACH_USE (use, address) {
    LLVMValueRef user = LLVMGetUser(use);
    if (LLVMIsAMemCpyInst(user) || (LLVMIsAAddrSpaceCastInst(user) && is_copied(user))) return true;
  }
  return false;
}

static void widen_load(LLVMValueRef load, LLVMValueRef field) {
  LLVMBuilderRef builder = ir_before(load);
  LLVMValueRef generic = LLVMBuildLoad2(builder, ir_pointer_type(), field, "");
  EACH_USE (use, load)
    if (LLVMIsALoadInst(LLVMGetUser(use))) LLVMSetOperand(LLVMGetUser(use), 0, generic);
  ir_replace(load, LLVMBuildAddrSpaceCast(builder, generic, LLVMTypeOf(load), ""));
}

static void widen_field(LLVMValueRef old, LLVMTypeRef type) {
  LLVMValueRef field = LLVMBuildGEP2(ir_before(old), type, LLVMGetOperand(old, 0),
                                     ARGUMENTS(LLVMGetOperand(old, 1), LLVMGetOperand(old, 2)), "");
  EACH_USE (use, old) {
    LLVMValueRef user = LLVMGetUser(use);
    if (LLVMIsALoadInst(user) && is_stack_address(LLVMTypeOf(user))) {
      widen_load(user, field);
    } else if (LLVMIsAStoreInst(user) && is_stack_address(LLVMTypeOf(LLVMGetOperand(user, 0)))) {
      LLVMSetOperand(
          user, 0,
          LLVMBuildAddrSpaceCast(ir_before(user), LLVMGetOperand(user, 0), ir_pointer_type(), ""));
      LLVMSetAlignment(user, sizeof(uint64_t));
    }
  }
  ir_replace(old, field);
}

// The struct that an instruction allocates or takes a field of, or NULL.
static LLVMTypeRef struct_of(LLVMValueRef instruction) {
  if (LLVMIsAAllocaInst(instruction)) return LLVMGetAllocatedType(instruction);
  bool is_field = LLVMIsAGetElementPtrInst(instruction) && LLVMGetNumIndices(instruction) == 2;
  return is_field ? LLVMGetGEPSourceElementType(instruction) : NULL;
}

void pass_stack_captures(LLVMModuleRef module) {
  if (!ir_is_from(module, "flang")) return;
  Values narrow = {0}, copied = {0};
  EACH_FUNCTION (function, module)
    EACH_INSTRUCTION (instruction, function) {
      LLVMTypeRef type = struct_of(instruction);
      if (!type || widened(type) == type) continue;
      bool stays = LLVMIsAAllocaInst(instruction) && is_copied(instruction);
      values_add(stays ? &copied : &narrow, instruction);
    }
  FOR_EACH (old, &narrow) {
    LLVMTypeRef type = struct_of(*old);
    bool stays = false;
    FOR_EACH (variable, &copied) stays |= struct_of(*variable) == type;
    if (stays) continue;
    if (LLVMIsAAllocaInst(*old))
      ir_replace(*old, LLVMBuildAlloca(ir_before(*old), widened(type), ""));
    else
      widen_field(*old, widened(type));
  }
  VECTOR_FREE(&narrow);
  VECTOR_FREE(&copied);
}
