// Stacks that a thread can switch to and from, for fibers.c. Each is as large as those of libomp's
// threads, has a guard, and takes memory only for the pages that are touched.
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct CpuStack CpuStack;

// At least `count` stacks, or NULL if there is no room. They belong to the calling thread until it
// ends, and it may lend them to others until it calls this again. A later call gives the same ones,
// in the order that the caller left them in.
CpuStack **cpu_stacks_take(size_t count);

// Its lowest address. It reaches up to the record itself.
const void *cpu_stack_bottom(const CpuStack *stack);

// These run a function on a stack until it pauses or returns, and tell whether it returned.
bool cpu_stack_start(CpuStack *stack, void (*function)(const void *), const void *argument);
bool cpu_stack_resume(CpuStack *stack);
// For that function.
void cpu_stack_pause(CpuStack *stack);
