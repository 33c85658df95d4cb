// Lets the host find the variables of CUDA and HIP that clang does not register, so that
// cudaDeviceReset can set them back. One that is only read stays as it is, and can be folded.
//
//   @_ZL7counter = internal addrspace(1) global i32 0
//   ->   @_ZL7counter__ferry_static_5c1e = weak_odr protected addrspace(1) global i32 0
#include "base/hash.h"
#include "base/text.h"
#include "passes/ir.h"
#include "passes/pipeline.h"
#include "wire/static_variables.h"

#include <inttypes.h>
#include <llvm-c/Comdat.h>
#include <string.h>

static bool is_only_read(LLVMValueRef address) {
  EACH_USE (use, address) {
    LLVMValueRef user = LLVMGetUser(use);
    bool is_derived = LLVMIsAConstantExpr(user) || LLVMIsAGetElementPtrInst(user) ||
                      LLVMIsAAddrSpaceCastInst(user);
    if (is_derived ? !is_only_read(user) : !LLVMIsALoadInst(user)) return false;
  }
  return true;
}

// Those that clang registers are marked as initialized from outside.
static bool is_unlisted(LLVMValueRef global) {
  return !LLVMIsDeclaration(global) && !LLVMIsGlobalConstant(global) &&
         !LLVMIsExternallyInitialized(global) &&
         LLVMGetPointerAddressSpace(LLVMTypeOf(global)) == GLOBAL_SPACE &&
         text_starts_with(ir_name(global), "_Z");
}

// One file may be compiled twice into a program, and then defines other functions.
static uint64_t hash_of_unit(LLVMModuleRef module) {
  size_t size;
  const char *file = LLVMGetSourceFileName(module, &size);
  uint64_t hash = hash_bytes(0, file, size);
  EACH_FUNCTION (function, module)
    hash = hash_bytes(hash, ir_name(function), strlen(ir_name(function)));
  return hash;
}

// A variable that files share must get the same name in each, whatever they do with it.
static bool export_variable(LLVMValueRef global, uint64_t unit) {
  bool is_local = LLVMGetLinkage(global) == LLVMInternalLinkage;
  if (is_local ? is_only_read(global) : LLVMGetLinkage(global) != LLVMLinkOnceODRLinkage)
    return false;
  ir_rename(global, string_format("%s" STATIC_VARIABLE_MARK "_%" PRIx64, ir_name(global),
                                  is_local ? unit : 0));
  LLVMSetComdat(global, NULL);
  LLVMSetLinkage(global, LLVMWeakODRLinkage);
  LLVMSetVisibility(global, LLVMProtectedVisibility);
  return true;
}

static bool any(LLVMValueRef entry) { return true; }

void pass_export_statics(LLVMModuleRef module) {
  static const char flag[] = "openmp-device", list_name[] = "llvm.compiler.used";
  if (LLVMGetModuleFlag(module, flag, strlen(flag)) || !ir_is_from(module, "clang")) return;
  uint64_t unit = hash_of_unit(module);
  Values kept = {0};
  EACH_GLOBAL (global, module)
    if (is_unlisted(global) && export_variable(global, unit))
      values_add(&kept, LLVMConstPointerCast(global, ir_pointer_type()));
  LLVMValueRef list = LLVMGetNamedGlobal(module, list_name);
  if (list && kept.count) ir_take_used_list(list, any, &kept);
  ir_add_used_list(module, list_name, &kept);
  VECTOR_FREE(&kept);
}
