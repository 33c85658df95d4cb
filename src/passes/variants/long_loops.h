// Variants in which a block stands for several teams of a covered loop. A GPU takes as long to
// start a block as to run one light iteration in each of its threads.
#pragma once

#include "passes/variants/variant.h"

// The variants with COVER_WITH_FEWEST_TEAMS, of the kernels that have none for long loops yet. The
// caller frees them.
Values variants_for_any_length(LLVMModuleRef module);
// Copies one of those, with `cover` in its terms.
LLVMValueRef variant_for_long_loops(LLVMValueRef variant, Cover cover);

// Whether it names what a block's threads have in common, and so what its teams would.
bool names_shared_memory(LLVMValueRef instruction);
