// What unrolling needs of LLVM's C++ API.
#pragma once

#include <llvm-c/Core.h>

LLVM_C_EXTERN_C_BEGIN

// Forbids unrolling each loop of unknown length that has loops inside, unless a pragma speaks of
// it.
void ir_keep_outer_loops_rolled(LLVMValueRef function);

LLVM_C_EXTERN_C_END
