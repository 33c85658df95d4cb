// Gives a static variable one name. When the host names it, clang defines it under a name that is
// unique in the program, but code that comes before the host's use keeps the plain one.
//
//   @_ZL5table = external global i32            and its uses
//   @_ZL5table__static__1f = global i32 3
//   ->   the uses have the second
#include "passes/ir.h"
#include "passes/pipeline.h"

#include <string.h>

void pass_static_names(LLVMModuleRef module) {
  const char *mark = ir_is_for_amd(module) ? ".static." : "__static__";
  Values unused = {0};
  EACH_GLOBAL (defined, module) {
    const char *name = ir_name(defined), *end = strstr(name, mark);
    if (!end || LLVMIsDeclaration(defined)) continue;
    LLVMValueRef plain = LLVMGetNamedGlobal(module, string_format("%.*s", (int)(end - name), name));
    if (!plain || !LLVMIsDeclaration(plain)) continue;
    LLVMReplaceAllUsesWith(plain, LLVMConstPointerCast(defined, LLVMTypeOf(plain)));
    values_add(&unused, plain);
  }
  FOR_EACH (plain, &unused) LLVMDeleteGlobal(*plain);
  VECTOR_FREE(&unused);
}
