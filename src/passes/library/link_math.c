// Defines the functions of math.h and complex.h that a module calls, from device/library/math and
// the vendor's libraries. clang has taken from those only what its own headers called.
//
//   declare double @sin(double)   ->   define linkonce double @sin(double %x) { @__nv_sin(%x) }
//                                      define internal double @__nv_sin(double %x) { ... }
//
// The vendor's libraries are those that the compiler was given. For a simulator there are none, so
// their functions stay calls.
#include "base/text.h"
#include "passes/library/library_bridge.h"
#include "passes/library/linking.h"
#include "passes/pipeline.h"

#include <string.h>

static bool is_missing_vendor_symbol(LLVMValueRef value) {
  static const char *const prefixes[] = {"__nv_", "__ocml_", "__ockl_", "__oclc_"};
  if (!LLVMIsDeclaration(value) || !LLVMGetFirstUse(value)) return false;
  for (size_t i = 0; i < COUNT_OF(prefixes); i++)
    if (text_starts_with(ir_name(value), prefixes[i])) return true;
  return false;
}

static bool needs_vendor(LLVMModuleRef module) {
  EACH_FUNCTION (function, module)
    if (is_missing_vendor_symbol(function)) return true;
  EACH_GLOBAL (global, module)
    if (is_missing_vendor_symbol(global)) return true;
  return false;
}

void pass_link_math(LLVMModuleRef module) {
  link_needed(module, library_path(module, "math"), LINK_SHARED);
  for (const char *const *word = compiler_arguments(); word[0] && word[1]; word++)
    if (strcmp(*word, "-mlink-builtin-bitcode") == 0 && needs_vendor(module))
      link_needed(module, word[1], LINK_PRIVATE);
}
