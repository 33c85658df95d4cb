// What this folder's passes need of LLVM and its C API lacks.
#pragma once

#include <llvm-c/Core.h>
#include <stdbool.h>

LLVM_C_EXTERN_C_BEGIN

// Whether calls of the function are sure to run the body that this module has, or its equal.
bool has_final_body(LLVMValueRef function);
// An internal function with the same body.
LLVMValueRef copy_of_function(LLVMValueRef function);

// Whether a call or an invoke is declared to return and to keep no state: beyond its arguments it
// only reads, or only writes, as libm does errno.
bool call_is_stateless(LLVMValueRef call);

// Of a load, a store, or an intrinsic such as memcpy.
bool is_volatile_or_atomic(LLVMValueRef instruction);

LLVM_C_EXTERN_C_END
