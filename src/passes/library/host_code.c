#include "passes/library/host_code.h"

#include "passes/library/library_bridge.h"

#include <llvm-c/BitReader.h>
#include <string.h>

LLVMModuleRef host_code_read(LLVMContextRef context, bool needs_bodies) {
  const char *const *word = compiler_arguments();
  while (*word && strcmp(*word, "-fopenmp-host-ir-file-path") != 0) word++;
  LLVMMemoryBufferRef bytes;
  LLVMModuleRef host;
  char *reason;
  if (!*word || !word[1] || LLVMCreateMemoryBufferWithContentsOfFile(word[1], &bytes, &reason))
    return NULL;
  if (!needs_bodies) return LLVMGetBitcodeModuleInContext2(context, bytes, &host) ? NULL : host;
  bool fails = LLVMParseBitcodeInContext2(context, bytes, &host);
  LLVMDisposeMemoryBuffer(bytes);
  return fails ? NULL : host;
}
