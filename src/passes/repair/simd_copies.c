// Withdraws clang's promise that the iterations of a `simd` loop touch different memory, where that
// memory is a local. Each lane should have its own copy of a private or reduction variable, but
// there is only one, and the vectorizer would let the lanes overwrite each other.
//
//   store i32 %sum, ptr %private_bin, !llvm.access.group !1   ->   store i32 %sum, ptr %private_bin
//
// Most locals end up in registers, and their loops then keep the promise.
#include "passes/analysis/origins.h"
#include "passes/pipeline.h"

// Inlining hands a call's promise to all that the function does, with its own locals too.
static bool may_touch_local(LLVMModuleRef module, LLVMValueRef instruction) {
  if (!ir_accessed_address(instruction)) return !ir_calls(instruction, "llvm.lifetime");
  Origins origins = origins_of(module, ir_accessed_address(instruction));
  bool may = false;
  FOR_EACH (object, &origins.objects) may |= LLVMIsAAllocaInst(*object) != NULL;
  VECTOR_FREE(&origins.objects);
  return may;
}

void pass_simd_copies(LLVMModuleRef module) {
  unsigned promise = ir_metadata_kind("llvm.access.group");
  EACH_FUNCTION (function, module)
    EACH_INSTRUCTION (instruction, function)
      if (LLVMGetMetadata(instruction, promise) && may_touch_local(module, instruction))
        LLVMSetMetadata(instruction, promise, NULL);
}
