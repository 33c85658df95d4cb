// What unrolling needs of LLVM's C++ API.
#pragma once

#include <llvm-c/Core.h>

LLVM_C_EXTERN_C_BEGIN

// Of a loop that is partly unrolled, and the instructions of one that is wholly.
enum { UNROLLED_COPIES = 4, LARGEST_UNROLLED_LOOP = 2000 };

// Forbids unrolling each loop of unknown length that has loops inside, unless a pragma speaks of
// it.
void ir_keep_outer_loops_rolled(LLVMValueRef function);
// Keeps loops of constant length from being wholly unrolled once that has added `room`
// instructions.
void ir_bound_unrolling(LLVMValueRef function, uint64_t room);

LLVM_C_EXTERN_C_END
