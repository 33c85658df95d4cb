// clang 22 defines the vtable of a class in each file that maps an object of it, and the link then
// finds several. Such a file's are made weak. list_vtables and export_vtables do the work of
// clang's own pointer to the device's vtable, which would keep it even in a program that makes no
// virtual call.
//
//   @_ZTV5Strip = constant ...                              @_ZTV5Strip = weak_odr constant ...
//   @__omp_offloading_..._ZTV5Strip_l9addr = ptr ...   ->
#include "base/text.h"
#include "passes/ir.h"
#include "passes/pipeline.h"

#include <string.h>

// The C++ ABI's prefixes for a vtable, a table of vtables, and a vtable for use in a constructor.
static bool is_vtable(const char *name) {
  return text_starts_with(name, "_ZTV") || text_starts_with(name, "_ZTT") ||
         text_starts_with(name, "_ZTC");
}

// The host has an offload entry by this name, after a prefix.
static bool is_clangs_pointer(const char *name) {
  return strstr(name, "__omp_offloading_") && strstr(name, "_ZTV") && text_ends_with(name, "addr");
}

void pass_weaken_vtables(LLVMModuleRef module) {
  bool maps_objects = false;
  EACH_GLOBAL (global, module) {
    if (!is_clangs_pointer(ir_name(global))) continue;
    maps_objects = true;
    if (text_starts_with(ir_name(global), "__omp_offloading_") && !LLVMGetFirstUse(global))
      LLVMDeleteGlobal(global);
  }
  EACH_GLOBAL (global, module)
    if (maps_objects && is_vtable(ir_name(global)) && !LLVMIsDeclaration(global) &&
        LLVMGetLinkage(global) == LLVMExternalLinkage)
      LLVMSetLinkage(global, LLVMWeakODRLinkage);
}
