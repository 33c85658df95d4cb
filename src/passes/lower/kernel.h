// What the steps of lowering know of a kernel. `modes` decides it, and leaves it in attributes.
//
// A kernel's *serial code* is what runs at level 0, which OpenMP gives to one thread of each team:
// its *main thread*.
#pragma once

#include "passes/analysis/call_graph.h"
#include "wire/lowering.h"

#define MODE_ATTRIBUTE "ferry-mode"
#define CONTEXT_ATTRIBUTE "ferry-context"

#define KERNEL_START "__kmpc_target_init"
#define KERNEL_END "__kmpc_target_deinit"

enum { MOST_THREADS = 1024 };

typedef enum {
  NOT_LOWERED,   // a bare kernel, one of CUDA's, or no kernel at all
  SERIAL,        // there is no parallel region, so only thread 0 runs
  SPMD,          // all threads run the serial code, and leave its effects to thread 0
  STATE_MACHINE, // workers wait for regions that the main thread meets in calls
  MODE_COUNT,
} Mode;

Mode kernel_mode(LLVMValueRef function);
void kernel_set_mode(LLVMValueRef kernel, Mode mode);
// The context in which a kernel or a constructor starts.
uint32_t kernel_context(LLVMValueRef function);
// The kernels, and the constructors and destructors that the host runs. The caller frees them.
Values entry_points_of(LLVMModuleRef module);
// The functions that a state machine's main thread may run at level 0. The caller frees it.
Table *state_machine_functions(const CallGraph *graph);

// `variables` marks those accesses in an SPMD kernel's serial code that go to a thread's own stack.
typedef enum {
  BY_MAIN_THREAD,  // only it has the variable
  BY_EVERY_THREAD, // each writes its own copy
  BY_FIRST_THREAD, // `first_thread` marks those in a region that no other thread gets to
} Runner;
void mark_runner(LLVMValueRef instruction, Runner runner);
bool has_runner(LLVMValueRef instruction, Runner runner);

LLVMValueRef add_shared_variable(LLVMModuleRef module, LLVMTypeRef type, const char *name);
LLVMValueRef build_thread_id(LLVMBuilderRef builder);
// The address of this thread's element in a shared array.
LLVMValueRef build_own_element(LLVMBuilderRef builder, LLVMValueRef array);

// Whether the module has Ferry's device runtime, and has not been through STAGE_LOWER.
bool lowering_is_pending(LLVMModuleRef module);
