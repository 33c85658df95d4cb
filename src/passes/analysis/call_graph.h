// Who can call whom, in a whole program. A call through a pointer may reach any function whose
// address is taken and that has as many parameters. A graph holds until functions or calls through
// pointers are added or deleted.
#pragma once

#include "passes/ir.h"

typedef struct {
  LLVMModuleRef module;
  Values address_taken;  // functions with a body
  Values indirect_calls; // instructions
} CallGraph;

// Whether a parallel region counts as a call of its body.
typedef enum { AT_ONE_LEVEL, INTO_REGIONS } Depth;

CallGraph graph_build(LLVMModuleRef module);
void graph_free(CallGraph *graph);

bool is_kernel(LLVMValueRef function);
bool is_address_taken(LLVMValueRef function);
// A call of no function by its name and type. Inline assembly is none.
bool is_indirect_call(LLVMValueRef instruction);

// The functions that `instruction` may call, for the caller to free.
Values graph_callees(const CallGraph *graph, LLVMValueRef instruction, Depth depth);
// Whether it may call one that `functions` has.
bool graph_may_call(const CallGraph *graph, LLVMValueRef instruction, const Table *functions);
// The functions that `function` may call, however far down, and the variables that it or they name.
// It is among them itself only if it is recursive. The caller frees them.
Values graph_reach(const CallGraph *graph, LLVMValueRef function, Depth depth);
bool graph_is_recursive(const CallGraph *graph, LLVMValueRef function);
// The functions with an instruction that passes the test, and all that may call them, however far
// up. The caller frees it.
Table *graph_functions_reaching(const CallGraph *graph, bool (*passes)(LLVMValueRef instruction),
                                Depth depth);
