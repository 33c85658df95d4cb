// What the passes that make variants need of LLVM's C++ API.
#pragma once

#include <llvm-c/Core.h>
#include <stdbool.h>

LLVM_C_EXTERN_C_BEGIN

LLVMValueRef ir_copy_kernel(LLVMValueRef kernel);
// How many of an integer's low bits may be set.
unsigned ir_active_bits(LLVMValueRef value, LLVMModuleRef module);
uint64_t ir_known_alignment(LLVMValueRef pointer, LLVMModuleRef module);
// Adds the operands of `node` to the instruction's metadata of that kind.
void ir_extend_metadata(LLVMValueRef instruction, unsigned kind, LLVMMetadataRef node);
// For an instruction that will also run where its operands mean nothing.
void ir_drop_promises(LLVMValueRef instruction);
// Each block comes after all that lead to it, back edges aside. `blocks` has room for every block.
// Returns how many can be reached.
unsigned ir_order_blocks(LLVMValueRef function, LLVMBasicBlockRef *blocks);

LLVM_C_EXTERN_C_END
