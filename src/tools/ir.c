#include "tools/ir.h"

#include <llvm-c/BitReader.h>
#include <llvm-c/Linker.h>
#include <llvm-c/Transforms/PassBuilder.h>
#include <string.h>

static void on_diagnostic(LLVMDiagnosticInfoRef info, void *unused) {
  if (LLVMGetDiagInfoSeverity(info) == LLVMDSError)
    tool_die(error_new(ERROR_INVALID, "LLVM reports: %s", LLVMGetDiagInfoDescription(info)));
}

LLVMContextRef ir_context(void) {
  static LLVMContextRef context;
  if (context) return context;
  context = LLVMContextCreate();
  LLVMContextSetDiagnosticHandler(context, on_diagnostic, NULL);
  return context;
}

static LLVMModuleRef read_with(__typeof__(LLVMParseBitcodeInContext2) *parse, const char *path) {
  LLVMMemoryBufferRef bytes;
  LLVMModuleRef module;
  char *reason;
  if (LLVMCreateMemoryBufferWithContentsOfFile(path, &bytes, &reason))
    tool_die(error_new(ERROR_INVALID, "cannot read %s: %s", path, reason));
  if (parse(ir_context(), bytes, &module))
    tool_die(error_new(ERROR_DAMAGED, "%s is not LLVM bitcode", path));
  return module;
}

LLVMModuleRef ir_read(const char *path) { return read_with(LLVMParseBitcodeInContext2, path); }

LLVMModuleRef ir_read_lazily(const char *path) {
  return read_with(LLVMGetBitcodeModuleInContext2, path);
}

void ir_link(LLVMModuleRef module, LLVMModuleRef library) {
  if (LLVMLinkModules2(module, library))
    tool_die(error_new(ERROR_INVALID, "LLVM cannot link the two modules"));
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
    tool_die(error_new(ERROR_UNAVAILABLE, "LLVM cannot compile for %s: %s", triple, reason));
  return LLVMCreateTargetMachine(target, triple, processor, features, level, LLVMRelocPIC,
                                 LLVMCodeModelDefault);
}

static void finish_passes(LLVMErrorRef failure, const char *passes,
                          LLVMPassBuilderOptionsRef options) {
  if (failure)
    tool_die(error_new(ERROR_INVALID, "cannot run %s: %s", passes, LLVMGetErrorMessage(failure)));
  LLVMDisposePassBuilderOptions(options);
}

void ir_run_passes(LLVMModuleRef module, const char *passes, LLVMTargetMachineRef machine) {
  LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
  finish_passes(LLVMRunPasses(module, passes, machine, options), passes, options);
}

void ir_run_function_passes(LLVMValueRef function, const char *passes) {
  static const char skip[] = "optnone";
  LLVMRemoveEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex,
                                 LLVMGetEnumAttributeKindForName(skip, strlen(skip)));
  LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
  finish_passes(LLVMRunPassesOnFunction(function, passes, NULL, options), passes, options);
}

void ir_emit(LLVMModuleRef module, LLVMTargetMachineRef machine, LLVMCodeGenFileType type,
             const char *path) {
  char *reason;
  if (LLVMTargetMachineEmitToFile(machine, module, path, type, &reason))
    tool_die(error_new(ERROR_UNAVAILABLE, "cannot write %s: %s", path, reason));
}

const char *ir_name(LLVMValueRef value) {
  size_t length;
  return LLVMGetValueName2(value, &length);
}

void ir_rename(LLVMValueRef value, const char *name) {
  LLVMSetValueName2(value, name, strlen(name));
}

LLVMValueRef ir_callee(LLVMValueRef instruction) {
  return LLVMIsACallInst(instruction) ? LLVMIsAFunction(LLVMGetCalledValue(instruction)) : NULL;
}

const char *ir_string_attribute(LLVMValueRef function, const char *key) {
  LLVMAttributeRef attribute =
      LLVMGetStringAttributeAtIndex(function, LLVMAttributeFunctionIndex, key, strlen(key));
  unsigned length;
  const char *value = attribute ? LLVMGetStringAttributeValue(attribute, &length) : NULL;
  return value ? tool_format("%.*s", (int)length, value) : NULL;
}

LLVMAttributeRef ir_enum_attribute(LLVMValueRef function, LLVMAttributeIndex index,
                                   const char *name) {
  return LLVMGetEnumAttributeAtIndex(function, index,
                                     LLVMGetEnumAttributeKindForName(name, strlen(name)));
}

LLVMValueRef ir_int32(uint64_t value) {
  return LLVMConstInt(LLVMInt32TypeInContext(ir_context()), value, false);
}

LLVMTypeRef ir_pointer_type(void) { return LLVMPointerTypeInContext(ir_context(), 0); }

static LLVMBuilderRef the_builder(void) {
  static LLVMBuilderRef builder;
  if (!builder) builder = LLVMCreateBuilderInContext(ir_context());
  LLVMSetCurrentDebugLocation2(builder, NULL);
  return builder;
}

LLVMBuilderRef ir_before(LLVMValueRef instruction) {
  LLVMBuilderRef builder = the_builder();
  LLVMPositionBuilderBefore(builder, instruction);
  return builder;
}

LLVMBuilderRef ir_at_end(LLVMBasicBlockRef block) {
  LLVMBuilderRef builder = the_builder();
  LLVMPositionBuilderAtEnd(builder, block);
  return builder;
}

LLVMValueRef ir_call(LLVMBuilderRef builder, LLVMTypeRef result, const char *name,
                     LLVMValueRef argument) {
  LLVMModuleRef module = LLVMGetGlobalParent(LLVMGetBasicBlockParent(LLVMGetInsertBlock(builder)));
  LLVMTypeRef parameter = argument ? LLVMTypeOf(argument) : NULL;
  unsigned count = argument != NULL;
  LLVMTypeRef type = LLVMFunctionType(result, &parameter, count, false);
  LLVMValueRef function = LLVMGetNamedFunction(module, name);
  if (!function) function = LLVMAddFunction(module, name, type);
  return LLVMBuildCall2(builder, type, function, &argument, count, "");
}

LLVMValueRef ir_without_casts(LLVMValueRef value) {
  while (LLVMIsAConstantExpr(value)) value = LLVMGetOperand(value, 0);
  return value;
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
