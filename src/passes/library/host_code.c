#include "passes/library/host_code.h"

#include "passes/ir.h"
#include "passes/library/library_bridge.h"

#include <llvm-c/BitReader.h>
#include <string.h>

static const char *value_after(const char *flag) {
  const char *const *word = compiler_arguments();
  while (*word && strcmp(*word, flag) != 0) word++;
  return *word ? word[1] : NULL;
}

// With -save-temps the passes run in a step of their own, which is told only its input:
// STEM-openmp-DEVICE.bc, beside STEM-host-HOST.bc.
static const char *saved_host_code(void) {
  const char *input = value_after("ir"), *host = value_after("-aux-triple"), *stem_end = NULL;
  for (const char *at = input; at && (at = strstr(at, "-openmp-")); at++) stem_end = at;
  if (!stem_end || !host) return NULL;
  return string_format("%.*s-host-%s.bc", (int)(stem_end - input), input, host);
}

LLVMModuleRef host_code_read(LLVMContextRef context, bool needs_bodies) {
  const char *path = value_after("-fopenmp-host-ir-file-path");
  if (!path) path = saved_host_code();
  LLVMMemoryBufferRef bytes;
  LLVMModuleRef host;
  char *reason;
  if (!path || LLVMCreateMemoryBufferWithContentsOfFile(path, &bytes, &reason)) return NULL;
  if (!needs_bodies) return LLVMGetBitcodeModuleInContext2(context, bytes, &host) ? NULL : host;
  bool fails = LLVMParseBitcodeInContext2(context, bytes, &host);
  LLVMDisposeMemoryBuffer(bytes);
  return fails ? NULL : host;
}
