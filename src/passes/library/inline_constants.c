// Defines the constexpr variables whose address device code takes, such as std::piecewise_construct
// or a class's table. clang defines them only for the host, unless they are declared target.
//
//   @_ZN4Grid5widthE = external constant i32   ->   @_ZN4Grid5widthE = linkonce_odr constant i32 64
//
// A constant that holds an address is left alone, and so is one that only one file defines.
#include "passes/ir.h"
#include "passes/library/host_code.h"
#include "passes/pipeline.h"

static bool holds_address(LLVMValueRef constant) {
  if (LLVMIsAGlobalValue(constant)) return true;
  for (int i = 0; i < LLVMGetNumOperands(constant); i++)
    if (holds_address(LLVMGetOperand(constant, (unsigned)i))) return true;
  return false;
}

static bool is_in_every_file(LLVMValueRef global) {
  LLVMLinkage linkage = LLVMGetLinkage(global);
  return linkage == LLVMLinkOnceODRLinkage || linkage == LLVMWeakODRLinkage ||
         linkage == LLVMAvailableExternallyLinkage || linkage == LLVMInternalLinkage;
}

static void define(LLVMValueRef declaration, LLVMValueRef on_host) {
  LLVMValueRef value = LLVMGetInitializer(on_host);
  LLVMValueRef global =
      LLVMAddGlobalInAddressSpace(LLVMGetGlobalParent(declaration), LLVMTypeOf(value), "",
                                  LLVMGetPointerAddressSpace(LLVMTypeOf(declaration)));
  LLVMSetInitializer(global, value);
  LLVMSetGlobalConstant(global, true);
  LLVMSetAlignment(global, LLVMGetAlignment(on_host));
  bool is_internal = LLVMGetLinkage(on_host) == LLVMInternalLinkage;
  LLVMSetLinkage(global, is_internal ? LLVMInternalLinkage : LLVMLinkOnceODRLinkage);
  LLVMReplaceAllUsesWith(declaration, global);
  LLVMDeleteGlobal(declaration);
  ir_rename(global, ir_name(on_host));
}

void pass_inline_constants(LLVMModuleRef module) {
  LLVMModuleRef host = NULL;
  EACH_GLOBAL (global, module) {
    if (!LLVMIsDeclaration(global) || !LLVMGetFirstUse(global)) continue;
    if (!host && !(host = host_code_read(ir_context(), false))) return;
    LLVMValueRef on_host = LLVMGetNamedGlobal(host, ir_name(global));
    if (on_host && LLVMIsGlobalConstant(on_host) && is_in_every_file(on_host) &&
        !holds_address(LLVMGetInitializer(on_host)))
      define(global, on_host);
  }
  if (host) LLVMDisposeModule(host);
}
