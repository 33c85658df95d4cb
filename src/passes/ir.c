#include "passes/ir.h"

#include "base/log.h"
#include "symbols/demangle.h"
#include "wire/simulator_arch.h"

#include <llvm-c/DebugInfo.h>
#include <llvm-c/Target.h>
#include <string.h>

static LLVMContextRef current_context;
static LLVMBuilderRef current_builder; // NULL until it is needed

void ir_use_context(LLVMContextRef context) {
  if (current_builder) LLVMDisposeBuilder(current_builder);
  current_builder = NULL;
  current_context = context;
}

LLVMContextRef ir_context(void) { return current_context; }

_Noreturn void ir_die(Error *error) {
  log_error("error", error, NULL);
  ir_remove_unfinished_files();
  exit(EXIT_FAILURE);
}

_Noreturn void ir_die_at(LLVMValueRef instruction, Error *error) {
  unsigned length = 0, line = LLVMGetDebugLocLine(instruction);
  const char *file = LLVMGetDebugLocFilename(instruction, &length);
  if (length && line) ir_die(error_wrap(error, "%.*s:%u", (int)length, file, line));
  ir_die(error_wrap(error, "in %s", demangle(ir_name(ir_function_of(instruction))).chars));
}

LLVMTargetMachineRef ir_machine(const char *triple, const char *processor, const char *features,
                                LLVMCodeGenOptLevel level) {
  LLVMInitializeAllTargetInfos();
  LLVMInitializeAllTargets();
  LLVMInitializeAllTargetMCs();
  LLVMInitializeAllAsmPrinters();
  LLVMInitializeAllAsmParsers();
  LLVMTargetRef target;
  char *reason;
  if (LLVMGetTargetFromTriple(triple, &target, &reason))
    ir_die(error_new(ERROR_UNAVAILABLE, "LLVM cannot compile for %s: %s", triple, reason));
  return LLVMCreateTargetMachine(target, triple, processor, features, level, LLVMRelocPIC,
                                 LLVMCodeModelDefault);
}

bool ir_is_for_amd(LLVMModuleRef module) {
  return text_starts_with(LLVMGetTarget(module), "amdgcn");
}

bool ir_is_for_nvidia(LLVMModuleRef module) {
  return text_starts_with(LLVMGetTarget(module), "nvptx");
}

bool ir_is_for_real_nvidia(LLVMValueRef function) {
  const char *processor = ir_string_attribute(function, "target-cpu");
  return ir_is_for_nvidia(LLVMGetGlobalParent(function)) && processor &&
         strcmp(processor, SIM_ARCH) != 0;
}

bool ir_is_from(LLVMModuleRef module, const char *compiler) {
  unsigned count = LLVMGetNamedMetadataNumOperands(module, "llvm.ident"), length;
  LLVMValueRef idents[count + 1];
  LLVMGetNamedMetadataOperands(module, "llvm.ident", idents);
  return count && strstr(LLVMGetMDString(LLVMGetOperand(*idents, 0), &length),
                         text_format("%s version", compiler).chars);
}

const char *ir_name(LLVMValueRef value) {
  size_t length;
  return LLVMGetValueName2(value, &length);
}

void ir_rename(LLVMValueRef value, const char *name) {
  LLVMSetValueName2(value, name, strlen(name));
}

LLVMValueRef ir_without_casts(LLVMValueRef value) {
  while (LLVMIsAConstantExpr(value)) value = LLVMGetOperand(value, 0);
  return value;
}

LLVMValueRef ir_function_of(LLVMValueRef instruction) {
  return LLVMGetBasicBlockParent(LLVMGetInstructionParent(instruction));
}

void ir_take_used_list(LLVMValueRef list, bool (*passes)(LLVMValueRef), Values *kept) {
  LLVMValueRef entry;
  for (unsigned i = 0; (entry = LLVMGetAggregateElement(LLVMGetInitializer(list), i)); i++)
    if (passes(ir_without_casts(entry)))
      values_add(kept, LLVMConstPointerCast(entry, ir_pointer_type()));
  LLVMDeleteGlobal(list);
}

void ir_add_used_list(LLVMModuleRef module, const char *name, const Values *kept) {
  if (!kept->count) return;
  LLVMValueRef entries = LLVMConstArray2(ir_pointer_type(), kept->items, kept->count);
  LLVMValueRef list = LLVMAddGlobal(module, LLVMTypeOf(entries), name);
  LLVMSetInitializer(list, entries);
  LLVMSetLinkage(list, LLVMAppendingLinkage);
  LLVMSetSection(list, "llvm.metadata");
}

void ir_export_bytes(LLVMModuleRef module, const char *name, const void *bytes, size_t size) {
  LLVMValueRef value = LLVMConstStringInContext(ir_context(), bytes, size, true);
  LLVMValueRef constant =
      LLVMAddGlobalInAddressSpace(module, LLVMTypeOf(value), name, GLOBAL_SPACE);
  LLVMSetInitializer(constant, value);
  LLVMSetGlobalConstant(constant, true);
  LLVMSetVisibility(constant, LLVMProtectedVisibility);
}

LLVMModuleRef ir_module_of(LLVMValueRef instruction) {
  return LLVMGetGlobalParent(ir_function_of(instruction));
}

uint64_t ir_size_of(LLVMModuleRef module, LLVMTypeRef type) {
  return LLVMABISizeOfType(LLVMGetModuleDataLayout(module), type);
}

uint64_t ir_variable_size(LLVMValueRef variable) {
  LLVMValueRef count = LLVMIsAConstantInt(LLVMGetOperand(variable, 0));
  uint64_t each = ir_size_of(ir_module_of(variable), LLVMGetAllocatedType(variable));
  return count ? each * LLVMConstIntGetZExtValue(count) : UINT64_MAX;
}

// A builder of its own leaves the caller's where it is.
static LLVMValueRef add_at_entry(LLVMValueRef function, LLVMTypeRef type, bool is_generic) {
  LLVMBuilderRef builder = LLVMCreateBuilderInContext(ir_context());
  LLVMBasicBlockRef entry = LLVMGetEntryBasicBlock(function);
  LLVMPositionBuilder(builder, entry, LLVMGetFirstInstruction(entry));
  LLVMSetCurrentDebugLocation2(builder, NULL);
  LLVMValueRef variable = LLVMBuildAlloca(builder, type, "");
  if (is_generic) variable = LLVMBuildPointerCast(builder, variable, ir_pointer_type(), "");
  LLVMDisposeBuilder(builder);
  return variable;
}

LLVMValueRef ir_add_variable(LLVMValueRef function, LLVMTypeRef type) {
  return add_at_entry(function, type, true);
}

LLVMValueRef ir_add_alloca(LLVMValueRef function, LLVMTypeRef type) {
  return add_at_entry(function, type, false);
}

LLVMValueRef ir_variable_at(LLVMValueRef address) {
  return LLVMIsAAllocaInst(address) ? address : LLVMGetOperand(address, 0);
}

bool ir_is_fixed_variable(LLVMValueRef instruction) {
  return LLVMIsAAllocaInst(instruction) && ir_variable_size(instruction) != UINT64_MAX &&
         LLVMGetInstructionParent(instruction) ==
             LLVMGetEntryBasicBlock(ir_function_of(instruction));
}

// Those further down move up, so that they stay in the entry block when that is split.
LLVMValueRef ir_after_variables(LLVMValueRef function) {
  LLVMValueRef first = NULL;
  EACH_IN_BLOCK (instruction, LLVMGetEntryBasicBlock(function)) {
    if (ir_is_fixed_variable(instruction) && first) ir_move_before(instruction, first);
    if (!ir_is_fixed_variable(instruction) && !first) first = instruction;
  }
  return first;
}

LLVMValueRef ir_accessed_address(LLVMValueRef instruction) {
  switch (LLVMGetInstructionOpcode(instruction)) {
  case LLVMStore: return LLVMGetOperand(instruction, 1);
  case LLVMLoad:
  case LLVMAtomicRMW:
  case LLVMAtomicCmpXchg: return LLVMGetOperand(instruction, 0);
  default: return NULL;
  }
}

LLVMValueRef ir_add_helper(LLVMValueRef parent, const char *suffix, LLVMTypeRef type) {
  static const char *const inherited[] = {"target-cpu", "target-features"};
  LLVMValueRef helper = LLVMAddFunction(LLVMGetGlobalParent(parent),
                                        string_format("%s_%s", ir_name(parent), suffix), type);
  LLVMSetLinkage(helper, LLVMInternalLinkage);
  ir_add_attribute(helper, "alwaysinline");
  ir_add_attribute(helper, "convergent");
  ir_add_attribute(helper, "nounwind");
  for (size_t i = 0; i < COUNT_OF(inherited); i++) {
    const char *value = ir_string_attribute(parent, inherited[i]);
    if (value) ir_set_string_attribute(helper, inherited[i], value);
  }
  ir_add_block(helper);
  return helper;
}

LLVMBasicBlockRef ir_add_block(LLVMValueRef function) {
  return LLVMAppendBasicBlockInContext(ir_context(), function, "");
}

static bool is_ordinary_return(LLVMValueRef instruction) {
  if (!LLVMIsAReturnInst(instruction)) return false;
  LLVMValueRef call = LLVMIsACallInst(LLVMGetPreviousInstruction(instruction));
  return !call || LLVMGetTailCallKind(call) != LLVMTailCallKindMustTail;
}

void ir_merge_returns(LLVMValueRef function) {
  Values returns = {0};
  EACH_INSTRUCTION (instruction, function)
    if (is_ordinary_return(instruction)) values_add(&returns, instruction);
  if (returns.count > 1) {
    LLVMTypeRef type = LLVMGetReturnType(LLVMGlobalGetValueType(function));
    LLVMBasicBlockRef way_out = ir_add_block(function);
    LLVMBuilderRef builder = ir_at_end(way_out);
    LLVMValueRef result = type == ir_void_type() ? NULL : LLVMBuildPhi(builder, type, "");
    LLVMBuildRet(builder, result);
    FOR_EACH (old, &returns) {
      LLVMBasicBlockRef block = LLVMGetInstructionParent(*old);
      if (result) LLVMAddIncoming(result, (LLVMValueRef[]){LLVMGetOperand(*old, 0)}, &block, 1);
      LLVMBuildBr(ir_before(*old), way_out);
      LLVMInstructionEraseFromParent(*old);
    }
  }
  VECTOR_FREE(&returns);
}

LLVMValueRef ir_callee(LLVMValueRef instruction) {
  return LLVMIsACallInst(instruction) ? LLVMIsAFunction(LLVMGetCalledValue(instruction)) : NULL;
}

bool ir_calls(LLVMValueRef instruction, const char *prefix) {
  LLVMValueRef callee = ir_callee(instruction);
  return callee && text_starts_with(ir_name(callee), prefix);
}

Values ir_calls_of(LLVMModuleRef module, const char *name) {
  Values calls = {0};
  LLVMValueRef function = LLVMGetNamedFunction(module, name);
  if (!function) return calls;
  EACH_USE (use, function)
    if (ir_callee(LLVMGetUser(use)) == function) values_add(&calls, LLVMGetUser(use));
  return calls;
}

const char *ir_string_attribute(LLVMValueRef function, const char *key) {
  LLVMAttributeRef attribute =
      LLVMGetStringAttributeAtIndex(function, LLVMAttributeFunctionIndex, key, strlen(key));
  if (!attribute) return NULL;
  unsigned length;
  const char *value = LLVMGetStringAttributeValue(attribute, &length);
  return length ? value : ""; // LLVM ends it with a zero, and keeps it as long as the context
}

void ir_set_string_attribute(LLVMValueRef function, const char *key, const char *value) {
  LLVMAddAttributeAtIndex(
      function, LLVMAttributeFunctionIndex,
      LLVMCreateStringAttribute(ir_context(), key, strlen(key), value, strlen(value)));
}

static unsigned attribute_kind(const char *name) {
  return LLVMGetEnumAttributeKindForName(name, strlen(name));
}

LLVMAttributeRef ir_enum_attribute(LLVMValueRef function, LLVMAttributeIndex index,
                                   const char *name) {
  return LLVMGetEnumAttributeAtIndex(function, index, attribute_kind(name));
}

LLVMAttributeRef ir_argument_attribute(LLVMValueRef call, unsigned place, const char *name) {
  return LLVMGetCallSiteEnumAttribute(call, place + 1, attribute_kind(name));
}

void ir_add_attribute(LLVMValueRef function, const char *name) {
  LLVMAddAttributeAtIndex(function, LLVMAttributeFunctionIndex,
                          LLVMCreateEnumAttribute(ir_context(), attribute_kind(name), 0));
}

void ir_remove_attribute(LLVMValueRef function, const char *name) {
  LLVMRemoveEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex, attribute_kind(name));
}

void ir_remove_parameter_attribute(LLVMValueRef function, unsigned place, const char *name) {
  LLVMRemoveEnumAttributeAtIndex(function, place + 1,
                                 LLVMGetEnumAttributeKindForName(name, strlen(name)));
}

unsigned ir_metadata_kind(const char *name) {
  return LLVMGetMDKindIDInContext(ir_context(), name, strlen(name));
}

LLVMValueRef ir_int32(uint64_t value) {
  return LLVMConstInt(LLVMInt32TypeInContext(ir_context()), value, false);
}

LLVMValueRef ir_int64(uint64_t value) {
  return LLVMConstInt(LLVMInt64TypeInContext(ir_context()), value, false);
}

LLVMTypeRef ir_int_type(unsigned bits) { return LLVMIntTypeInContext(ir_context(), bits); }
LLVMTypeRef ir_pointer_type(void) { return LLVMPointerTypeInContext(ir_context(), 0); }
LLVMTypeRef ir_void_type(void) { return LLVMVoidTypeInContext(ir_context()); }

static LLVMBuilderRef the_builder(void) {
  if (!current_builder) current_builder = LLVMCreateBuilderInContext(ir_context());
  LLVMSetCurrentDebugLocation2(current_builder, NULL);
  return current_builder;
}

// In a function with debug information, a call that may be inlined must have a line, if only 0.
static LLVMBuilderRef with_some_line(LLVMBuilderRef builder) {
  LLVMMetadataRef scope = LLVMGetSubprogram(LLVMGetBasicBlockParent(LLVMGetInsertBlock(builder)));
  if (scope && !LLVMGetCurrentDebugLocation2(builder))
    LLVMSetCurrentDebugLocation2(builder,
                                 LLVMDIBuilderCreateDebugLocation(ir_context(), 0, 0, scope, NULL));
  return builder;
}

LLVMBuilderRef ir_before(LLVMValueRef instruction) {
  LLVMBuilderRef builder = the_builder();
  LLVMPositionBuilderBefore(builder, instruction);
  LLVMSetCurrentDebugLocation2(builder, LLVMInstructionGetDebugLoc(instruction));
  return with_some_line(builder);
}

LLVMBuilderRef ir_at_end(LLVMBasicBlockRef block) {
  LLVMBuilderRef builder = the_builder();
  LLVMPositionBuilderAtEnd(builder, block);
  return with_some_line(builder);
}

LLVMValueRef ir_call(LLVMBuilderRef builder, LLVMTypeRef result, const char *name,
                     LLVMValueRef *arguments, size_t count) {
  LLVMModuleRef module = LLVMGetGlobalParent(LLVMGetBasicBlockParent(LLVMGetInsertBlock(builder)));
  LLVMTypeRef parameters[count + 1];
  for (size_t i = 0; i < count; i++) parameters[i] = LLVMTypeOf(arguments[i]);
  LLVMTypeRef type = LLVMFunctionType(result, parameters, count, false);
  LLVMValueRef function = LLVMGetNamedFunction(module, name);
  if (!function) function = LLVMAddFunction(module, name, type);
  return LLVMBuildCall2(builder, type, function, arguments, count, "");
}

LLVMValueRef ir_call_function(LLVMBuilderRef builder, LLVMValueRef function,
                              LLVMValueRef *arguments, size_t count) {
  LLVMValueRef call =
      LLVMBuildCall2(builder, LLVMGlobalGetValueType(function), function, arguments, count, "");
  LLVMSetInstructionCallConv(call, LLVMGetFunctionCallConv(function));
  return call;
}

void ir_replace(LLVMValueRef instruction, LLVMValueRef value) {
  if (LLVMGetFirstUse(instruction)) LLVMReplaceAllUsesWith(instruction, value);
  LLVMInstructionEraseFromParent(instruction);
}

void ir_hand_over_parameter(LLVMValueRef old, unsigned place, LLVMValueRef heir,
                            unsigned new_place) {
  LLVMReplaceAllUsesWith(LLVMGetParam(old, place), LLVMGetParam(heir, new_place));
  unsigned count = LLVMGetAttributeCountAtIndex(old, place + 1);
  LLVMAttributeRef attributes[count + 1];
  LLVMGetAttributesAtIndex(old, place + 1, attributes);
  for (unsigned i = 0; i < count; i++) LLVMAddAttributeAtIndex(heir, new_place + 1, attributes[i]);
}

void ir_replace_function(LLVMValueRef old, LLVMValueRef function) {
  LLVMReplaceAllUsesWith(old, function);
  LLVMDeleteFunction(old);
}
