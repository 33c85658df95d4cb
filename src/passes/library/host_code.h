// The host's code for the file that is being compiled, which has what clang leaves out of a GPU's.
#pragma once

#include <llvm-c/Core.h>
#include <stdbool.h>

// For the caller to dispose of. NULL if the compiler was given none, as for CUDA.
LLVMModuleRef host_code_read(LLVMContextRef context, bool needs_bodies);
