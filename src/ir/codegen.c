#include "ir/codegen.h"

#include <llvm-c/BitReader.h>
#include <llvm-c/Linker.h>

static void on_diagnostic(LLVMDiagnosticInfoRef info, void *unused) {
  if (LLVMGetDiagInfoSeverity(info) == LLVMDSError)
    ir_die(error_new(ERROR_INVALID, "LLVM reports: %s", LLVMGetDiagInfoDescription(info)));
}

void ir_start(void) {
  ir_use_context(LLVMContextCreate());
  LLVMContextSetDiagnosticHandler(ir_context(), on_diagnostic, NULL);
}

static LLVMModuleRef read_with(__typeof__(LLVMParseBitcodeInContext2) *parse, const char *path) {
  LLVMMemoryBufferRef bytes;
  LLVMModuleRef module;
  char *reason;
  if (LLVMCreateMemoryBufferWithContentsOfFile(path, &bytes, &reason))
    ir_die(error_new(ERROR_INVALID, "cannot read %s: %s", path, reason));
  if (parse(ir_context(), bytes, &module))
    ir_die(error_new(ERROR_DAMAGED, "%s is not LLVM bitcode", path));
  return module;
}

LLVMModuleRef ir_read(const char *path) { return read_with(LLVMParseBitcodeInContext2, path); }

LLVMModuleRef ir_read_lazily(const char *path) {
  return read_with(LLVMGetBitcodeModuleInContext2, path);
}

void ir_link(LLVMModuleRef module, LLVMModuleRef library) {
  if (LLVMLinkModules2(module, library))
    ir_die(error_new(ERROR_INVALID, "LLVM cannot link the two modules"));
}

void ir_emit(LLVMModuleRef module, LLVMTargetMachineRef machine, LLVMCodeGenFileType type,
             const char *path) {
  char *reason;
  if (LLVMTargetMachineEmitToFile(machine, module, path, type, &reason))
    ir_die(error_new(ERROR_UNAVAILABLE, "cannot write %s: %s", path, reason));
}
