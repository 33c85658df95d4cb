// Passes variadic arguments in a buffer, where the release's code generators do not. The layout is
// that of later releases, which the device runtime and toolchain/va_arg.h read.
//
//   call i32 (ptr, ...) @printf(ptr %format, i32 1, double 2.0)
//     ->   store i32 1 at %buffer, and double 2.0 at 8 past it (4 for AMD)
//          call i32 @printf(ptr %format, ptr %buffer)
#include "passes/ir.h"
#include "passes/own_release.h"
#include "passes/pipeline.h"

enum { AMD_SLOT_ALIGNMENT = 4, BUFFER_ALIGNMENT = 16 };

static LLVMTypeRef with_buffer(LLVMTypeRef variadic) {
  unsigned count = LLVMCountParamTypes(variadic);
  LLVMTypeRef types[count + 1];
  LLVMGetParamTypes(variadic, types);
  types[count] = ir_pointer_type();
  return LLVMFunctionType(LLVMGetReturnType(variadic), types, count + 1, false);
}

// Of a struct that is passed by its address, or NULL.
static LLVMTypeRef type_behind(LLVMValueRef call, unsigned place) {
  LLVMAttributeRef copied = ir_argument_attribute(call, place, "byval");
  return copied ? LLVMGetTypeAttributeValue(copied) : NULL;
}

// Returns the size. Without a buffer, it only measures.
static uint64_t pack(LLVMValueRef call, LLVMValueRef buffer) {
  LLVMModuleRef module = ir_module_of(call);
  uint64_t offset = 0;
  for (unsigned i = LLVMCountParamTypes(LLVMGetCalledFunctionType(call));
       i < LLVMGetNumArgOperands(call); i++) {
    LLVMValueRef value = LLVMGetOperand(call, i);
    LLVMTypeRef behind = type_behind(call, i), type = behind ? behind : LLVMTypeOf(value);
    unsigned alignment = ir_is_for_amd(module)
                             ? AMD_SLOT_ALIGNMENT
                             : LLVMABIAlignmentOfType(LLVMGetModuleDataLayout(module), type);
    offset += -offset % alignment;
    if (buffer) {
      LLVMBuilderRef builder = ir_before(call);
      LLVMValueRef slot =
          LLVMBuildInBoundsGEP2(builder, ir_int_type(8), buffer, ARGUMENTS(ir_int64(offset)), "");
      if (behind)
        LLVMBuildMemCpy(builder, slot, alignment, value, 1, ir_int64(ir_size_of(module, type)));
      else
        LLVMSetAlignment(LLVMBuildStore(builder, value, slot), alignment);
    }
    offset += ir_size_of(module, type);
  }
  return offset;
}

static void copy_call_attributes(LLVMValueRef from, LLVMValueRef to, LLVMAttributeIndex index) {
  unsigned count = LLVMGetCallSiteAttributeCount(from, index);
  LLVMAttributeRef attributes[count + 1];
  LLVMGetCallSiteAttributes(from, index, attributes);
  for (unsigned i = 0; i < count; i++) LLVMAddCallSiteAttribute(to, index, attributes[i]);
}

static void lower_call(LLVMValueRef call) {
  LLVMTypeRef variadic = LLVMGetCalledFunctionType(call);
  unsigned count = LLVMCountParamTypes(variadic);
  LLVMValueRef arguments[count + 1];
  for (unsigned i = 0; i < count; i++) arguments[i] = LLVMGetOperand(call, i);
  arguments[count] =
      ir_add_variable(ir_function_of(call), LLVMArrayType2(ir_int_type(8), pack(call, NULL) + 1));
  LLVMSetAlignment(ir_variable_at(arguments[count]), BUFFER_ALIGNMENT);
  pack(call, arguments[count]);
  LLVMValueRef lowered = LLVMBuildCall2(ir_before(call), with_buffer(variadic),
                                        LLVMGetCalledValue(call), arguments, count + 1, "");
  LLVMSetInstructionCallConv(lowered, LLVMGetInstructionCallConv(call));
  for (unsigned index = 0; index <= count; index++) copy_call_attributes(call, lowered, index);
  ir_replace(call, lowered);
}

static bool is_variadic_definition(LLVMValueRef function) {
  return !LLVMIsDeclaration(function) && LLVMIsFunctionVarArg(LLVMGlobalGetValueType(function));
}

// What is still only declared is an intrinsic, or a mark for a later pass.
static bool is_variadic_call(LLVMValueRef instruction) {
  if (!LLVMIsACallInst(instruction)) return false;
  LLVMValueRef callee = LLVMIsAFunction(LLVMGetCalledValue(instruction));
  return LLVMIsFunctionVarArg(LLVMGetCalledFunctionType(instruction)) &&
         (!callee || is_variadic_definition(callee));
}

static void lower_definition(LLVMValueRef old) {
  LLVMValueRef function = ir_move_body(old, with_buffer(LLVMGlobalGetValueType(old)));
  for (unsigned i = 0; i < LLVMCountParams(old); i++) ir_hand_over_parameter(old, i, function, i);
  // What was inferred of its accesses did not count the buffer.
  ir_remove_attribute(function, "memory");
  LLVMDeleteFunction(old);
}

static void lower_list_operation(LLVMValueRef call) {
  LLVMBuilderRef builder = ir_before(call);
  LLVMValueRef list = LLVMGetOperand(call, 0);
  if (ir_calls(call, "llvm.va_start"))
    LLVMBuildStore(builder, LLVMGetLastParam(ir_function_of(call)), list);
  if (ir_calls(call, "llvm.va_copy"))
    LLVMBuildStore(builder, LLVMBuildLoad2(builder, ir_pointer_type(), LLVMGetOperand(call, 1), ""),
                   list);
  LLVMInstructionEraseFromParent(call);
}

void pass_variadics(LLVMModuleRef module) {
  if (!OWN_RELEASE->lacks_gpu_variadics) return;
  EACH_FUNCTION (function, module)
    EACH_INSTRUCTION (instruction, function)
      if (is_variadic_call(instruction)) lower_call(instruction);
  EACH_FUNCTION (function, module)
    if (is_variadic_definition(function)) lower_definition(function);
  EACH_FUNCTION (function, module)
    EACH_INSTRUCTION (instruction, function)
      if (ir_calls(instruction, "llvm.va_")) lower_list_operation(instruction);
}
