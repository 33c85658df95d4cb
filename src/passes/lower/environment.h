// The constant that tells the host how to launch a kernel: see wire/environment.h.
#pragma once

#include "passes/lower/kernel.h"

// That of the kernel whose own constructs `function` was outlined from, before the optimizer has
// run; else NULL.
LLVMValueRef environment_around(LLVMValueRef function);

// NULL if the kernel has none.
LLVMValueRef environment_of(LLVMValueRef kernel);

// As the compiler has left it.
bool environment_says_spmd(LLVMValueRef environment);
bool environment_says_reduces(LLVMValueRef environment);
uint32_t environment_most_threads(LLVMValueRef environment);

// Makes the record that each team has for its reductions at least this large.
void environment_fit_record(LLVMValueRef environment, uint32_t size);
// For the default grid. A num_teams clause counts for more.
void environment_bound_teams(LLVMValueRef environment, uint32_t most);
// These change the most threads that a kernel is compiled for, and the second tells the host too.
enum { ANY_THREADS = 0 };
void kernel_change_limit(LLVMValueRef kernel, unsigned most);
void environment_change_limit(LLVMValueRef environment, LLVMValueRef kernel, uint64_t most);
// Replaces the limit that the compiler gives to a kernel with no thread_limit by a higher one.
void environment_allow_threads(LLVMValueRef environment, LLVMValueRef kernel, uint64_t most);
// Also makes room in the kernel's teams for a state machine's main thread.
void environment_set_mode(LLVMValueRef environment, LLVMValueRef kernel, Mode mode);
