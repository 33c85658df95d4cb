// Lets the link drop flang's strings and tables of types, which the host never looks for by name. A
// table that stayed would keep the type's bound procedures too. The link then also knows the
// value of each pointer from flang/maps/module_scalars.c.
//
//   @_QMshapesEXdtXbox = linkonce_odr constant ...   ->   linkonce_odr hidden constant ...
#include "base/text.h"
#include "passes/ir.h"
#include "passes/pipeline.h"
#include "wire/fortran_section.h"

void pass_hidden_constants(LLVMModuleRef module) {
  if (!ir_is_from(module, "flang")) return;
  EACH_GLOBAL (global, module) {
    LLVMLinkage linkage = LLVMGetLinkage(global);
    if (LLVMIsGlobalConstant(global) &&
        (linkage == LLVMLinkOnceODRLinkage || linkage == LLVMLinkOnceAnyLinkage ||
         text_starts_with(ir_name(global), FORTRAN_HOME_PREFIX)))
      LLVMSetVisibility(global, LLVMHiddenVisibility);
  }
}
