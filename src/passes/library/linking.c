#include "passes/library/linking.h"

#include "base/text.h"

#include <dlfcn.h>
#include <llvm-c/BitReader.h>
#include <llvm-c/Comdat.h>
#include <llvm-c/Linker.h>
#include <llvm/Config/llvm-config.h>
#include <string.h>

// The passes are in lib/ferry/clang-N/passes.so, or in lib/ferry/ferry-ir.
const char *library_path(LLVMModuleRef module, const char *name) {
  Dl_info code;
  char path[PATH_MAX];
  bool is_plugin = dladdr((void *)library_path, &code) && text_ends_with(code.dli_fname, ".so");
  if (!realpath(is_plugin ? code.dli_fname : "/proc/self/exe", path))
    ir_die(error_new(ERROR_UNAVAILABLE, "Ferry's passes cannot find their own folder"));
  *strrchr(path, '/') = '\0';
  return string_format("%s%s/clang-%d/%s/%s.bc", path, is_plugin ? "/.." : "", LLVM_VERSION_MAJOR,
                       ir_is_for_amd(module) ? "amdgcn" : "nvptx", name);
}

static LLVMModuleRef read_lazily(const char *path) {
  LLVMMemoryBufferRef bytes;
  LLVMModuleRef library;
  char *reason;
  if (LLVMCreateMemoryBufferWithContentsOfFile(path, &bytes, &reason))
    ir_die(error_new(ERROR_UNAVAILABLE, "cannot read %s: %s", path, reason));
  if (LLVMGetBitcodeModuleInContext2(ir_context(), bytes, &library))
    ir_die(error_new(ERROR_DAMAGED, "%s is not bitcode that this compiler can read", path));
  return library;
}

static bool is_local(LLVMValueRef value) {
  return LLVMGetLinkage(value) == LLVMInternalLinkage ||
         LLVMGetLinkage(value) == LLVMPrivateLinkage;
}

static bool is_exported(LLVMValueRef value) {
  return !LLVMIsDeclaration(value) && !is_local(value) &&
         LLVMGetLinkage(value) != LLVMAppendingLinkage;
}

static LLVMValueRef namesake(LLVMModuleRef module, LLVMValueRef value) {
  LLVMValueRef function = LLVMGetNamedFunction(module, ir_name(value));
  return function ? function : LLVMGetNamedGlobal(module, ir_name(value));
}

static bool lacks_definition(LLVMValueRef value) {
  return LLVMIsDeclaration(value) || LLVMGetLinkage(value) == LLVMAvailableExternallyLinkage;
}

// The linker takes a local or link-once definition only if something refers to it. Adds the
// module's declaration to `wanted` if `value` defines it.
static void offer(LLVMModuleRef module, LLVMValueRef value, Linking linking, Values *wanted) {
  if (!is_exported(value)) return;
  LLVMValueRef other = namesake(module, value);
  bool is_unrelated = other && !LLVMIsAFunction(other) != !LLVMIsAFunction(value);
  bool is_wanted = other && !is_unrelated && lacks_definition(other) && LLVMGetFirstUse(other);
  bool is_weak = LLVMGetLinkage(value) == LLVMWeakAnyLinkage;
  LLVMSetComdat(value, NULL);
  // The linker would give the module's own definition the narrower visibility of the two.
  if (other && !lacks_definition(other)) LLVMSetVisibility(value, LLVMDefaultVisibility);
  if (is_unrelated || (linking == LINK_PRIVATE && !is_wanted))
    LLVMSetLinkage(value, LLVMInternalLinkage);
  else
    LLVMSetLinkage(value, is_weak ? LLVMLinkOnceAnyLinkage : LLVMLinkOnceODRLinkage);
  if (is_wanted) values_add(wanted, other);
}

static void link_wanted(LLVMModuleRef module, LLVMModuleRef library, const Values *wanted,
                        Linking linking) {
  char *names[wanted->count];
  for (size_t i = 0; i < wanted->count; i++)
    names[i] = string_format("%s", ir_name(wanted->items[i]));
  LLVMSetTarget(library, LLVMGetTarget(module));
  LLVMSetDataLayout(library, LLVMGetDataLayoutStr(module));
  if (LLVMLinkModules2(module, library))
    ir_die(error_new(ERROR_INVALID, "LLVM cannot link the library that defines %s", *names));
  for (size_t i = 0; i < wanted->count; i++) {
    LLVMValueRef value = LLVMGetNamedFunction(module, names[i]);
    if (!value) value = LLVMGetNamedGlobal(module, names[i]);
    if (linking == LINK_PRIVATE) LLVMSetLinkage(value, LLVMInternalLinkage);
    free(names[i]);
  }
}

void link_needed(LLVMModuleRef module, const char *path, Linking linking) {
  LLVMModuleRef library = read_lazily(path);
  Values wanted = {0};
  EACH_FUNCTION (function, library) offer(module, function, linking, &wanted);
  EACH_GLOBAL (global, library) offer(module, global, linking, &wanted);
  if (wanted.count)
    link_wanted(module, library, &wanted, linking);
  else
    LLVMDisposeModule(library);
  VECTOR_FREE(&wanted);
}
