// Passes strings, complex numbers and structs as clang does, so that Fortran and C can call each
// other. flang's own step for this is turned off, since it stops at a complex number on NVIDIA.
//
//   call @f({ptr, i64} %name, {double, double} %z)
//   ->  NVIDIA  call @f(ptr %text, ptr byval({double, double}) %copy, i64 %length)
//       AMD     call @f(ptr %text, double %real, double %imaginary, i64 %length)
//
// On AMD a pair of floats travels as [2 x i32], also when it is a result.
#include "passes/fortran_library/fortran_bridge.h"
#include "passes/library/library_bridge.h"
#include "passes/library/values.h"
#include "passes/pipeline.h"

#include "base/text.h"

#include <string.h>

typedef enum { AS_IT_IS, LENGTH_LAST, AS_COPY, IN_PARTS, IN_WORDS } Passing;

static bool is_pair(LLVMTypeRef type, LLVMTypeKind first, LLVMTypeKind second) {
  return LLVMCountStructElementTypes(type) == 2 &&
         is_of_kind(LLVMStructGetTypeAtIndex(type, 0), first) &&
         is_of_kind(LLVMStructGetTypeAtIndex(type, 1), second);
}

// Derived types have names, and flang's own structs have none.
static Passing passing_of(LLVMModuleRef module, LLVMTypeRef type) {
  if (!is_of_kind(type, LLVMStructTypeKind)) return AS_IT_IS;
  if (LLVMIsLiteralStruct(type) && is_pair(type, LLVMPointerTypeKind, LLVMIntegerTypeKind))
    return LENGTH_LAST;
  if (ir_is_for_nvidia(module)) return AS_COPY;
  if (is_pair(type, LLVMDoubleTypeKind, LLVMDoubleTypeKind)) return IN_PARTS;
  return is_pair(type, LLVMFloatTypeKind, LLVMFloatTypeKind) ? IN_WORDS : AS_IT_IS;
}

// Where one of the old parameters is among the new. Only a string or IN_PARTS has a second place.
typedef struct {
  LLVMTypeRef type;
  Passing passing;
  unsigned first, second;
} Parameter;

typedef struct {
  LLVMTypeRef type;
  VECTOR(Parameter) parameters;
  bool returns_words;
} Signature;

static LLVMTypeRef words_type(void) { return LLVMArrayType2(ir_int_type(32), 2); }

static LLVMTypeRef first_type_of(const Parameter *parameter) {
  switch (parameter->passing) {
  case AS_IT_IS: return parameter->type;
  case AS_COPY: return ir_pointer_type();
  case IN_WORDS: return words_type();
  default: return LLVMStructGetTypeAtIndex(parameter->type, 0);
  }
}

static Signature signature_for(LLVMModuleRef module, LLVMTypeRef old) {
  unsigned old_count = LLVMCountParamTypes(old), count = 0;
  LLVMTypeRef old_types[old_count + 1], types[2 * old_count + 1], result = LLVMGetReturnType(old);
  LLVMGetParamTypes(old, old_types);
  Signature signature = {.returns_words = passing_of(module, result) == IN_WORDS};
  for (unsigned i = 0; i < old_count; i++) {
    Parameter parameter = {old_types[i], passing_of(module, old_types[i]), count};
    types[count++] = first_type_of(&parameter);
    if (parameter.passing == IN_PARTS)
      types[parameter.second = count++] = first_type_of(&parameter);
    ir_require(VECTOR_PUSH(&signature.parameters, parameter));
  }
  FOR_EACH (parameter, &signature.parameters)
    if (parameter->passing == LENGTH_LAST)
      types[parameter->second = count++] = LLVMStructGetTypeAtIndex(parameter->type, 1);
  signature.type = LLVMFunctionType(signature.returns_words ? words_type() : result, types, count,
                                    LLVMIsFunctionVarArg(old));
  return signature;
}

static LLVMValueRef pair_of(LLVMBuilderRef builder, LLVMTypeRef type, LLVMValueRef first,
                            LLVMValueRef second) {
  LLVMValueRef pair = LLVMBuildInsertValue(builder, LLVMGetPoison(type), first, 0, "");
  return LLVMBuildInsertValue(builder, pair, second, 1, "");
}

// From two floats to two words, or back.
static LLVMValueRef recast_pair(LLVMBuilderRef builder, LLVMValueRef pair, LLVMTypeRef type) {
  LLVMTypeRef part = type == words_type() ? ir_int_type(32) : LLVMStructGetTypeAtIndex(type, 0);
  LLVMValueRef parts[2];
  for (unsigned i = 0; i < 2; i++)
    parts[i] = LLVMBuildBitCast(builder, LLVMBuildExtractValue(builder, pair, i, ""), part, "");
  return pair_of(builder, type, parts[0], parts[1]);
}

// These two serve a call and a function alike.
static void add_attribute(LLVMValueRef holder, LLVMAttributeIndex index, LLVMAttributeRef added) {
  (LLVMIsAFunction(holder) ? LLVMAddAttributeAtIndex : LLVMAddCallSiteAttribute)(holder, index,
                                                                                 added);
}

static void copy_attributes(LLVMValueRef to, LLVMAttributeIndex to_index, LLVMValueRef from,
                            LLVMAttributeIndex index) {
  bool is_function = LLVMIsAFunction(from);
  unsigned count =
      (is_function ? LLVMGetAttributeCountAtIndex : LLVMGetCallSiteAttributeCount)(from, index);
  LLVMAttributeRef attributes[count + 1];
  (is_function ? LLVMGetAttributesAtIndex : LLVMGetCallSiteAttributes)(from, index, attributes);
  for (unsigned i = 0; i < count; i++) add_attribute(to, to_index, attributes[i]);
}

static unsigned attribute_kind(const char *name) {
  return LLVMGetEnumAttributeKindForName(name, strlen(name));
}

static void set_attributes(LLVMModuleRef module, LLVMValueRef heir, LLVMValueRef old,
                           const Signature *signature) {
  for (unsigned i = 0; i < signature->parameters.count; i++) {
    const Parameter *parameter = &signature->parameters.items[i];
    if (parameter->passing == AS_IT_IS) copy_attributes(heir, parameter->first + 1, old, i + 1);
    if (parameter->passing != AS_COPY) continue;
    unsigned alignment = LLVMABIAlignmentOfType(LLVMGetModuleDataLayout(module), parameter->type);
    add_attribute(heir, parameter->first + 1,
                  LLVMCreateTypeAttribute(ir_context(), attribute_kind("byval"), parameter->type));
    add_attribute(heir, parameter->first + 1,
                  LLVMCreateEnumAttribute(ir_context(), attribute_kind("align"), alignment));
  }
}

static void pass_argument(LLVMValueRef call, LLVMValueRef value, const Parameter *parameter,
                          LLVMValueRef *arguments) {
  LLVMValueRef copy = parameter->passing == AS_COPY ? temporary_for(call, parameter->type) : NULL;
  LLVMBuilderRef builder = ir_before(call);
  if (copy) {
    LLVMBuildStore(builder, value, copy);
    value = copy;
  } else if (parameter->passing == IN_WORDS) {
    value = recast_pair(builder, value, words_type());
  } else if (parameter->passing != AS_IT_IS) {
    arguments[parameter->second] = LLVMBuildExtractValue(builder, value, 1, "");
    value = LLVMBuildExtractValue(builder, value, 0, "");
  }
  arguments[parameter->first] = value;
}

static void convert_call(LLVMValueRef call, const Signature *signature) {
  unsigned count = LLVMCountParamTypes(signature->type);
  LLVMValueRef arguments[count + 1];
  for (unsigned i = 0; i < signature->parameters.count; i++)
    pass_argument(call, LLVMGetOperand(call, i), &signature->parameters.items[i], arguments);
  LLVMBuilderRef builder = ir_before(call);
  LLVMValueRef heir =
      LLVMBuildCall2(builder, signature->type, LLVMGetCalledValue(call), arguments, count, "");
  copy_attributes(heir, LLVMAttributeFunctionIndex, call, LLVMAttributeFunctionIndex);
  set_attributes(ir_module_of(call), heir, call, signature);
  ir_replace(call, signature->returns_words ? recast_pair(builder, heir, LLVMTypeOf(call)) : heir);
}

static LLVMValueRef receive(LLVMBuilderRef builder, LLVMValueRef function,
                            const Parameter *parameter) {
  LLVMValueRef first = LLVMGetParam(function, parameter->first);
  switch (parameter->passing) {
  case AS_IT_IS: return first;
  case AS_COPY: return LLVMBuildLoad2(builder, parameter->type, first, "");
  case IN_WORDS: return recast_pair(builder, first, parameter->type);
  default:
    return pair_of(builder, parameter->type, first, LLVMGetParam(function, parameter->second));
  }
}

static void convert_function(LLVMValueRef old, const Signature *signature) {
  LLVMValueRef heir = retype_function(old, signature->type);
  set_attributes(LLVMGetGlobalParent(heir), heir, old, signature);
  for (unsigned i = 0; !LLVMIsDeclaration(heir) && i < signature->parameters.count; i++) {
    LLVMBuilderRef builder = ir_before(ir_after_variables(heir));
    LLVMReplaceAllUsesWith(LLVMGetParam(old, i),
                           receive(builder, heir, &signature->parameters.items[i]));
  }
  EACH_INSTRUCTION (end, heir)
    if (signature->returns_words && LLVMIsAReturnInst(end))
      LLVMSetOperand(end, 0, recast_pair(ir_before(end), LLVMGetOperand(end, 0), words_type()));
  LLVMDeleteFunction(old);
}

static void convert(LLVMModuleRef module, LLVMValueRef value, LLVMTypeRef type) {
  Signature signature = signature_for(module, type);
  if (signature.type != type && !LLVMIsFunctionVarArg(type))
    (LLVMIsAFunction(value) ? convert_function : convert_call)(value, &signature);
  VECTOR_FREE(&signature.parameters);
}

// flang calls OCML's complex functions with structs, which they do not take. __ocml_cexp_f32
// becomes cexpf.
static void avoid_ocml(LLVMValueRef call) {
  if (!ir_calls(call, "__ocml_c") ||
      !is_of_kind(LLVMTypeOf(LLVMGetOperand(call, 0)), LLVMStructTypeKind))
    return;
  const char *stem = ir_name(ir_callee(call)) + strlen("__ocml_");
  const char *name = string_format("%.*s%s", (int)strcspn(stem, "_"), stem,
                                   text_ends_with(stem, "_f32") ? "f" : "");
  LLVMValueRef callee = LLVMGetNamedFunction(ir_module_of(call), name);
  if (!callee) callee = LLVMAddFunction(ir_module_of(call), name, LLVMGetCalledFunctionType(call));
  LLVMSetOperand(call, LLVMGetNumArgOperands(call), callee);
}

// The step that is turned off also tells each function its processor.
static void name_processor(LLVMModuleRef module) {
  const char *processor = NULL;
  for (const char *const *word = compiler_arguments(); word[0] && word[1]; word++)
    if (strcmp(*word, "-target-cpu") == 0) processor = word[1];
  EACH_FUNCTION (function, module)
    if (processor && !LLVMIsDeclaration(function) && !ir_string_attribute(function, "target-cpu"))
      ir_set_string_attribute(function, "target-cpu", processor);
}

void pass_c_conventions(LLVMModuleRef module) {
  if (!ir_is_from(module, "flang")) return;
  EACH_FUNCTION (function, module)
    EACH_INSTRUCTION (call, function) {
      if (!LLVMIsACallInst(call) || ir_calls(call, "llvm.")) continue;
      avoid_ocml(call);
      convert(module, call, LLVMGetCalledFunctionType(call));
    }
  EACH_FUNCTION (function, module)
    if (!LLVMGetIntrinsicID(function)) convert(module, function, LLVMGlobalGetValueType(function));
  name_processor(module);
}
