// The constant that tells the host how to launch a kernel: see wire/environment.h.
#pragma once

#include "passes/lower/kernel.h"

// As the compiler has left it.
bool environment_says_spmd(LLVMValueRef environment);
bool environment_says_reduces(LLVMValueRef environment);
uint32_t environment_most_threads(LLVMValueRef environment);

// For the default grid. A num_teams clause counts for more.
void environment_bound_teams(LLVMValueRef environment, uint32_t most);
// Also makes room in the kernel's teams for a state machine's main thread.
void environment_set_mode(LLVMValueRef environment, LLVMValueRef kernel, Mode mode);
