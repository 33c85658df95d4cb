// Lets the link drop flang's strings and tables of types, which the host never looks for by name. A
// table that stayed would keep the type's bound procedures too.
//
//   @_QMshapesEXdtXbox = linkonce_odr constant ...   ->   linkonce_odr hidden constant ...
#include "passes/ir.h"
#include "passes/pipeline.h"

void pass_hidden_constants(LLVMModuleRef module) {
  if (!ir_is_from(module, "flang")) return;
  EACH_GLOBAL (global, module) {
    LLVMLinkage linkage = LLVMGetLinkage(global);
    if (LLVMIsGlobalConstant(global) &&
        (linkage == LLVMLinkOnceODRLinkage || linkage == LLVMLinkOnceAnyLinkage))
      LLVMSetVisibility(global, LLVMHiddenVisibility);
  }
}
