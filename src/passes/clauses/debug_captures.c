// With debug information, an outlined function only hands its captures on to one that has their
// declared types. clang forgets there that the calling convention splits a complex number or a wide
// integer, or passes it in memory, and writes a call that is not valid IR, or that takes the value
// for its address.
//
//   %z = load {double, double}, ptr %copy
//   call @region_debug__({double, double} %z)   ->   call @region_debug__(double %re, double %im)
#include "base/text.h"
#include "passes/clauses/tracing.h"
#include "passes/pipeline.h"

#include <string.h>

static bool is_pointer(LLVMTypeRef type) { return LLVMGetTypeKind(type) == LLVMPointerTypeKind; }

// For a GPU, clang casts an argument to the type of the parameter in its place if that is a
// pointer.
static LLVMValueRef uncast_argument(LLVMValueRef call, unsigned place) {
  LLVMValueRef argument = LLVMGetOperand(call, place);
  bool is_forced = (has_opcode(argument, LLVMBitCast) || has_opcode(argument, LLVMAddrSpaceCast)) &&
                   LLVMIsALoadInst(LLVMGetOperand(argument, 0)) && only_user(argument);
  return is_forced ? LLVMGetOperand(argument, 0) : argument;
}

// LLVM may have added a number to the name.
static bool is_debug_version(LLVMValueRef function) {
  const char *name = ir_name(function);
  bool is_outlined = strstr(name, "omp_outlined") || text_starts_with(name, "__omp_offloading_");
  return is_outlined && strstr(name, "_debug__") && LLVMGetLinkage(function) == LLVMInternalLinkage;
}

static bool needs_address(LLVMValueRef call, size_t place, LLVMValueRef value) {
  return LLVMIsALoadInst(value) && ir_enum_attribute(ir_callee(call), place + 1, "byval");
}

static bool is_mismatched(LLVMValueRef call) {
  LLVMValueRef callee = ir_callee(call);
  if (!callee || !is_debug_version(callee)) return false;
  LLVMTypeRef type = LLVMGetCalledFunctionType(call);
  if (type != LLVMGlobalGetValueType(callee) || LLVMIsFunctionVarArg(type)) return false;
  for (unsigned i = 0; i < MIN(LLVMGetNumArgOperands(call), LLVMCountParams(callee)); i++) {
    LLVMValueRef argument = LLVMGetOperand(call, i);
    if (needs_address(call, i, argument)) return true;
    if (LLVMTypeOf(argument) != LLVMTypeOf(LLVMGetParam(callee, i))) return true;
    if (is_pointer(LLVMTypeOf(argument)) && !is_pointer(LLVMTypeOf(uncast_argument(call, i))))
      return true;
  }
  return false;
}

static LLVMTypeRef next_type(LLVMValueRef call, const Values *arguments) {
  if (arguments->count < LLVMCountParams(ir_callee(call)))
    return LLVMTypeOf(LLVMGetParam(ir_callee(call), arguments->count));
  ir_die_at(call,
            error_advise(error_new(ERROR_INVALID, "clang passes this region's captures wrongly"),
                         "Compile the file without -g."));
}

static void add_parts(LLVMValueRef call, LLVMValueRef value, Values *arguments) {
  LLVMModuleRef module = ir_module_of(call);
  LLVMValueRef copy = ir_add_variable(ir_function_of(call), LLVMTypeOf(value));
  LLVMSetAlignment(ir_variable_at(copy), ir_size_of(module, LLVMTypeOf(value)));
  LLVMBuilderRef builder = ir_before(call);
  LLVMBuildStore(builder, value, copy);
  if (is_pointer(next_type(call, arguments))) {
    values_add(arguments, LLVMBuildPointerCast(builder, copy, next_type(call, arguments), ""));
    return;
  }
  for (uint64_t offset = 0; offset < ir_size_of(module, LLVMTypeOf(value));) {
    LLVMTypeRef type = next_type(call, arguments);
    LLVMValueRef part =
        LLVMBuildGEP2(builder, ir_int_type(8), copy, ARGUMENTS(ir_int64(offset)), "");
    values_add(arguments, LLVMBuildLoad2(builder, type, part, ""));
    offset += ir_size_of(module, type);
  }
}

// They say which pointers stand for a value in memory.
static void copy_parameter_attributes(LLVMValueRef call) {
  for (unsigned index = 1; index <= LLVMGetNumArgOperands(call); index++) {
    unsigned count = LLVMGetAttributeCountAtIndex(ir_callee(call), index);
    LLVMAttributeRef attributes[count + 1];
    LLVMGetAttributesAtIndex(ir_callee(call), index, attributes);
    for (unsigned i = 0; i < count; i++) LLVMAddCallSiteAttribute(call, index, attributes[i]);
  }
}

static void repair(LLVMValueRef call) {
  Values arguments = {0}, casts = {0};
  for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++) {
    LLVMValueRef value = uncast_argument(call, i);
    LLVMTypeRef type = next_type(call, &arguments);
    if (value != LLVMGetOperand(call, i)) values_add(&casts, LLVMGetOperand(call, i));
    bool fits = LLVMTypeOf(value) == type || is_pointer(LLVMTypeOf(value));
    if (fits && !needs_address(call, arguments.count, value))
      values_add(&arguments, LLVMBuildPointerCast(ir_before(call), value, type, ""));
    else
      add_parts(call, value, &arguments);
  }
  LLVMValueRef repaired =
      ir_call_function(ir_before(call), ir_callee(call), arguments.items, arguments.count);
  copy_parameter_attributes(repaired);
  ir_replace(call, repaired);
  FOR_EACH (cast, &casts) LLVMInstructionEraseFromParent(*cast);
  VECTOR_FREE(&casts);
  VECTOR_FREE(&arguments);
}

void pass_debug_captures(LLVMModuleRef module) {
  EACH_FUNCTION (function, module) {
    EACH_INSTRUCTION (call, function)
      if (is_mismatched(call)) repair(call);
  }
}
