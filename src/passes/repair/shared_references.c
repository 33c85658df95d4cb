// Lets go of the pointer by which clang keeps a static variable alive, if the variable is in shared
// memory. That has no address until a team starts, so the GPU's assembler refuses the pointer.
//
//   @"_tile$ref" = internal constant ptr addrspace(3) @tile   ->   nothing
#include "base/text.h"
#include "passes/ir.h"
#include "passes/pipeline.h"

static bool is_needed(LLVMValueRef global) {
  LLVMValueRef value = LLVMIsAGlobalVariable(global) ? LLVMGetInitializer(global) : NULL;
  return !value || !text_ends_with(ir_name(global), "ref") ||
         !is_shared_variable(ir_without_casts(value));
}

void pass_shared_references(LLVMModuleRef module) {
  LLVMValueRef list = LLVMGetNamedGlobal(module, "llvm.compiler.used");
  if (!list) return;
  Values kept = {0};
  ir_take_used_list(list, is_needed, &kept);
  ir_add_used_list(module, "llvm.compiler.used", &kept);
  VECTOR_FREE(&kept);
}
