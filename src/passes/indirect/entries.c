#include "passes/indirect/entries.h"
#include "passes/own_release.h"

#include <llvm-c/Comdat.h>
#include <string.h>

enum { ENTRY_VERSION = 1, LANGUAGE_OPENMP = 1 };

static LLVMValueRef int16(uint64_t value) { return LLVMConstInt(ir_int_type(16), value, false); }

// src/openmp/abi/register.c has the two layouts.
static LLVMValueRef entry_for(LLVMValueRef object, LLVMValueRef name, LLVMValueRef flags) {
  LLVMTargetDataRef layout = LLVMGetModuleDataLayout(LLVMGetGlobalParent(object));
  LLVMValueRef size = ir_int64(LLVMABISizeOfType(layout, LLVMGlobalGetValueType(object)));
  LLVMValueRef zero = ir_int64(0);
  if (!OWN_RELEASE->has_long_entries)
    return LLVMConstStructInContext(ir_context(), ARGUMENTS(object, name, size, flags, ir_int32(0)),
                                    false);
  return LLVMConstStructInContext(ir_context(),
                                  ARGUMENTS(zero, int16(ENTRY_VERSION), int16(LANGUAGE_OPENMP),
                                            flags, object, name, size, zero,
                                            LLVMConstNull(ir_pointer_type())),
                                  false);
}

LLVMValueRef entries_add_constant(LLVMModuleRef module, const char *name, LLVMValueRef value,
                                  LLVMLinkage linkage) {
  LLVMValueRef global = LLVMAddGlobal(module, LLVMTypeOf(value), name);
  LLVMSetInitializer(global, value);
  LLVMSetGlobalConstant(global, true);
  LLVMSetLinkage(global, linkage);
  return global;
}

void entries_add(LLVMModuleRef module, LLVMValueRef object, const char *symbol, uint32_t flags) {
  if (LLVMGetNamedGlobal(module, symbol)) return;
  LLVMValueRef text = LLVMConstStringInContext(ir_context(), symbol, strlen(symbol), false);
  LLVMValueRef name = entries_add_constant(module, "", text, LLVMPrivateLinkage);
  LLVMValueRef entry = entries_add_constant(
      module, symbol, entry_for(object, name, ir_int32(flags)), LLVMWeakAnyLinkage);
  LLVMSetSection(entry, OWN_RELEASE->entry_section);
  LLVMSetAlignment(entry, sizeof(void *));
  LLVMSetComdat(entry, LLVMGetOrInsertComdat(module, symbol));
}
