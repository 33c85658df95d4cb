// Lets the host find each of the device's vtables by name, whatever its linkage.
//
//   @_ZTV6Square = linkonce_odr constant ...
//   ->  and  @__ferry_vtable__ZTV6Square = weak protected constant ptr @_ZTV6Square
#include "passes/indirect/translation.h"
#include "passes/pipeline.h"

void pass_export_vtables(LLVMModuleRef module) {
  EACH_GLOBAL (global, module) {
    const char *name = translation_vtable_symbol(global);
    if (name) LLVMSetGlobalConstant(translation_export(module, name, global), true);
  }
}
