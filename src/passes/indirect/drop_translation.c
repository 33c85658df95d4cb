// Frees a program that makes no indirect call from what was kept for translating them, before its
// kernels are lowered: a vtable makes each of its functions one that may be called.
//
//   @__ferry_vtable__ZTV6Square = weak protected constant ptr @_ZTV6Square   ->   nothing
#include "passes/indirect/translation.h"
#include "passes/pipeline.h"

void pass_drop_translation(LLVMModuleRef module) {
  Values calls = translation_marked_calls(module);
  if (!calls.count) translation_release(module);
  VECTOR_FREE(&calls);
}
