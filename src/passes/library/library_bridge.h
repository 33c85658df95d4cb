// What this folder's passes need of LLVM and its C API lacks.
#pragma once

#include <llvm-c/Core.h>
#include <stdbool.h>

LLVM_C_EXTERN_C_BEGIN

// The arguments of this process, which is the compiler, with its response files read. They end with
// NULL, and live as long as the process.
const char *const *compiler_arguments(void);

// False if the call cannot be inlined.
bool inline_call(LLVMValueRef call);
void add_destructor(LLVMModuleRef module, LLVMValueRef function);

LLVM_C_EXTERN_C_END
