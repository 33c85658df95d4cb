// Gives each of the host's vtables an offload entry, so that the runtime can pair it with the
// device's. clang 22 does that only for the static types in map clauses, and clang 19 for none.
//
//   @_ZTV6Square = linkonce_odr constant { [3 x ptr] } ...
//   ->  and an entry {address @_ZTV6Square, name "__ferry_vtable__ZTV6Square", size 24, flag
//   vtable}
#include "passes/indirect/translation.h"
#include "passes/pipeline.h"

#include <llvm-c/Comdat.h>
#include <llvm/Config/llvm-config.h>
#include <string.h>

enum { ENTRY_VTABLE = 0x20, ENTRY_VERSION = 1, LANGUAGE_OPENMP = 1 };

static const bool has_long_entries = LLVM_VERSION_MAJOR >= 20;

static LLVMValueRef int16(uint64_t value) { return LLVMConstInt(ir_int_type(16), value, false); }

// src/abi/register.c has the two layouts.
static LLVMValueRef entry_for(LLVMValueRef vtable, LLVMValueRef name) {
  LLVMTargetDataRef layout = LLVMGetModuleDataLayout(LLVMGetGlobalParent(vtable));
  LLVMValueRef size = ir_int64(LLVMABISizeOfType(layout, LLVMGlobalGetValueType(vtable)));
  LLVMValueRef flags = ir_int32(ENTRY_VTABLE), zero = ir_int64(0);
  if (!has_long_entries)
    return LLVMConstStructInContext(ir_context(), ARGUMENTS(vtable, name, size, flags, ir_int32(0)),
                                    false);
  return LLVMConstStructInContext(ir_context(),
                                  ARGUMENTS(zero, int16(ENTRY_VERSION), int16(LANGUAGE_OPENMP),
                                            flags, vtable, name, size, zero,
                                            LLVMConstNull(ir_pointer_type())),
                                  false);
}

static LLVMValueRef add_constant(LLVMModuleRef module, const char *name, LLVMValueRef value,
                                 LLVMLinkage linkage) {
  LLVMValueRef global = LLVMAddGlobal(module, LLVMTypeOf(value), name);
  LLVMSetInitializer(global, value);
  LLVMSetGlobalConstant(global, true);
  LLVMSetLinkage(global, linkage);
  return global;
}

static void add_entry(LLVMModuleRef module, LLVMValueRef vtable, const char *symbol) {
  if (LLVMGetNamedGlobal(module, symbol)) return;
  LLVMValueRef text = LLVMConstStringInContext2(ir_context(), symbol, strlen(symbol), false);
  LLVMValueRef name = add_constant(module, "", text, LLVMPrivateLinkage);
  LLVMValueRef entry = add_constant(module, symbol, entry_for(vtable, name), LLVMWeakAnyLinkage);
  LLVMSetSection(entry, has_long_entries ? "llvm_offload_entries" : "omp_offloading_entries");
  LLVMSetAlignment(entry, sizeof(void *));
  LLVMSetComdat(entry, LLVMGetOrInsertComdat(module, symbol));
}

void pass_list_vtables(LLVMModuleRef module) {
  EACH_GLOBAL (global, module) {
    const char *symbol = translation_vtable_symbol(global);
    if (symbol) add_entry(module, global, symbol);
  }
}
