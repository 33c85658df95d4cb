// What this folder's passes need of LLVM and its C API lacks.
#pragma once

#include <llvm-c/Core.h>

LLVM_C_EXTERN_C_BEGIN

// Returns a function of `type` with the name, the body and the uses of `old`, and with the
// attributes that belong to no parameter or result. The body still uses the parameters of `old`,
// which the caller replaces before it deletes that.
LLVMValueRef retype_function(LLVMValueRef old, LLVMTypeRef type);

// A copy of a constant struct or array, in which the element at `place` is `element`.
LLVMValueRef with_element(LLVMValueRef aggregate, unsigned place, LLVMValueRef element);

void add_first_constructor(LLVMModuleRef module, LLVMValueRef function);

LLVM_C_EXTERN_C_END
