// The constant that tells the host how to launch a kernel: see wire/environment.h.
#pragma once

#include "passes/lower/kernel.h"

// As the compiler has left it.
bool environment_says_spmd(LLVMValueRef environment);
bool environment_says_reduces(LLVMValueRef environment);

// Also makes room in the kernel's teams for a state machine's main thread.
void environment_set_mode(LLVMValueRef environment, LLVMValueRef kernel, Mode mode);
