#include "ir/simulate_origin.h"

static LLVMOpcode opcode_of(LLVMValueRef value) {
  return LLVMIsAConstantExpr(value) ? LLVMGetConstOpcode(value) : LLVMGetInstructionOpcode(value);
}

bool is_derived_pointer(LLVMValueRef value) {
  LLVMOpcode opcode = opcode_of(value);
  return (opcode == LLVMGetElementPtr || opcode == LLVMAddrSpaceCast) && is_pointer(value);
}

// The lowest bit of the result divides the offset that `element` adds to its base.
static uint64_t offset_bits(LLVMModuleRef module, LLVMValueRef element) {
  LLVMTypeRef type = LLVMGetGEPSourceElementType(element);
  uint64_t bits = 0;
  for (int i = 1; i < LLVMGetNumOperands(element); i++) {
    LLVMValueRef index = LLVMIsAConstantInt(LLVMGetOperand(element, i));
    uint64_t factor = index ? LLVMConstIntGetZExtValue(index) : 1;
    if (i > 1 && LLVMGetTypeKind(type) == LLVMStructTypeKind) {
      bits |= LLVMOffsetOfElement(LLVMGetModuleDataLayout(module), type, (unsigned)factor);
      type = LLVMStructGetTypeAtIndex(type, (unsigned)factor);
      continue;
    }
    if (i > 1) type = LLVMGetElementType(type);
    bits |= factor * ir_size_of(module, type);
  }
  return bits;
}

// A struct that is passed by value is a copy on the callee's stack.
static Origin origin_of_parameter(LLVMValueRef parameter) {
  LLVMValueRef function = LLVMGetParamParent(parameter);
  unsigned index = 1;
  while (LLVMGetParam(function, index - 1) != parameter) index++;
  if (!ir_enum_attribute(function, index, "byval")) return (Origin){SIM_GENERIC};
  LLVMAttributeRef aligned = ir_enum_attribute(function, index, "align");
  return (Origin){SIM_STACK, .alignment = aligned ? LLVMGetEnumAttributeValue(aligned) : 1};
}

static Origin origin_of_base(const Simulation *simulation, LLVMValueRef base) {
  if (LLVMIsAAllocaInst(base)) return (Origin){SIM_STACK, .alignment = LLVMGetAlignment(base)};
  if (LLVMIsAArgument(base)) return origin_of_parameter(base);
  if (ir_calls(base, SHARED_MEMORY_HOOK))
    return (Origin){SIM_SHARED, .alignment = simulation->shared_alignment};
  if (!LLVMIsAGlobalVariable(base) || LLVMIsDeclaration(base)) return (Origin){SIM_GENERIC};
  return (Origin){space_of(base) == SIM_CONSTANT ? SIM_CONSTANT : SIM_GLOBAL,
                  .alignment = LLVMGetAlignment(base)};
}

Origin origin_of(const Simulation *simulation, LLVMValueRef pointer) {
  bool is_derived = is_derived_pointer(pointer);
  Origin origin = is_derived ? origin_of(simulation, LLVMGetOperand(pointer, 0))
                             : origin_of_base(simulation, pointer);
  origin.alignment = MAX(origin.alignment, 1);
  if (is_derived && opcode_of(pointer) == LLVMGetElementPtr)
    origin.alignment = lowest_bit(origin.alignment | offset_bits(simulation->module, pointer));
  if (space_of(pointer) != SIM_GENERIC && space_of(pointer) != origin.home)
    origin.cast_to = space_of(pointer);
  return origin;
}
