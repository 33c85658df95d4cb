#include "passes/library/library_bridge.h"

#include <llvm/IR/Module.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/StringSaver.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

using namespace llvm;

const char *const *compiler_arguments(void) {
  static BumpPtrAllocator memory;
  static SmallVector<const char *> arguments;
  if (!arguments.empty()) return arguments.data();
  StringSaver saver(memory);
  if (auto file = MemoryBuffer::getFileAsStream("/proc/self/cmdline"))
    for (StringRef rest = (*file)->getBuffer(); !rest.empty(); rest = rest.split('\0').second)
      // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): a saver ends it with a zero
      arguments.push_back(saver.save(rest.split('\0').first).data());
  cl::ExpandResponseFiles(saver, cl::TokenizeGNUCommandLine, arguments);
  arguments.push_back(nullptr);
  return arguments.data();
}

bool inline_call(LLVMValueRef call) {
  InlineFunctionInfo info;
  return InlineFunction(*unwrap<CallBase>(call), info).isSuccess();
}

void add_destructor(LLVMModuleRef module, LLVMValueRef function) {
  const int usual_priority = 65535;
  appendToGlobalDtors(*unwrap(module), unwrap<Function>(function), usual_priority);
}
