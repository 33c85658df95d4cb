// The variants of kernels, while STAGE_TUNE makes them: see wire/variants.h. A pass states a term
// with a call in the variant itself, and `terms` then moves all those to the host.
#pragma once

#include "passes/ir.h"
#include "wire/variants.h"

// Their arguments are the operands of the steps of the same names.
#define REQUIRE_CALL "__ferry_require"
#define DISTINCT_CALL "__ferry_distinct"
#define COVER_CALL "__ferry_cover"           // and then the constant
#define RECIPROCAL_CALL "__ferry_reciprocal" // returns the two added arguments
// In place of COVER_CALL, for a count that the host cannot compute. `terms` turns it into the next,
// which takes a condition and stays until the variants are finished.
#define GUESS_CALL "__ferry_guess"
#define BAIL_OUT_CALL "__ferry_bail_out_if"

#define BLOCK_SIZE_CALL "llvm.nvvm.read.ptx.sreg.ntid.x"
#define TEAM_NUMBER_CALL "llvm.nvvm.read.ptx.sreg.ctaid.x"

bool states_term(LLVMValueRef instruction);
// Whether it is a call that only speaks to the optimizer or to these passes.
bool is_only_a_note(LLVMValueRef instruction);
// A load or store that is neither volatile nor atomic.
bool is_ordinary_access(LLVMValueRef instruction);
size_t instruction_count_of(LLVMValueRef function);
// It touches none of the program's memory, but the optimizer must leave its calls in their order.
void declare_as_milestone(LLVMValueRef function);
unsigned parameter_place(LLVMValueRef parameter);

bool is_variant(LLVMValueRef function);
// A version is a kernel or one of its variants.
const char *kernel_name_of(LLVMValueRef version);
// The kernel's last variant, or else itself.
LLVMValueRef fastest_version_of(LLVMValueRef version);
// That of each kernel that may have variants. The caller frees them.
Values fastest_versions(LLVMModuleRef module);
// Copies a kernel or one of its variants, as the kernel's next variant.
LLVMValueRef variant_add(LLVMValueRef version);
// The variant that is to get terms on its pointers. Some programs never meet those, so a small
// variant with other terms stays beside it.
LLVMValueRef variant_for_pointers(LLVMValueRef version);
// Folds what a pass has made constant.
void variant_simplify(LLVMValueRef variant);

typedef VECTOR(TermStep) Steps;

// Once the host has them. The caller frees what it gets.
Steps variant_terms(LLVMValueRef variant);
void variant_set_terms(LLVMValueRef variant, const Steps *terms);
