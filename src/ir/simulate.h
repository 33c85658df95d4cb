// The steps that turn a GPU's linked and optimized IR into a simulated image: see wire/simulator.h.
// simulate.c runs them in the order in which they stand here.
#pragma once

#include "ir/codegen.h"
#include "passes/check/footprint.h"

// The start of the name of each function through which the scheduler calls a kernel.
#define ENTRY_NAME "__sim_entry"
#define SHARED_MEMORY_HOOK "__sim_shared_memory"

typedef struct {
  LLVMModuleRef module;
  bool is_amd;
  uint32_t shared_size, shared_alignment;
} Simulation;

// A call of one of device/simulator's functions. `argument` may be NULL.
static inline void call_hook(LLVMBuilderRef builder, const char *name, LLVMValueRef argument) {
  ir_call(builder, ir_void_type(), name, &argument, argument != NULL);
}

// Makes a kernel of the list of global constructors, and one of the destructors.
void simulate_constructors(const Simulation *simulation);
// Gives each kernel its SimKernel, and makes it an ordinary function.
void simulate_kernels(const Simulation *simulation);
// Moves the shared variables into a block of which each team has its own. Sets the block's size.
void simulate_shared_memory(Simulation *simulation);
// Gives the global variables the device's addresses. The next step calls it.
void simulate_globals(LLVMModuleRef module);
// Checks each access that a GPU might not be able to make.
void simulate_memory(const Simulation *simulation);
// Adds the points at which a thread yields, and what tells which lanes run together.
void simulate_scheduling(const Simulation *simulation);
// Lets a debugger read the variables that lie behind tags.
void simulate_debugging(const Simulation *simulation);
// Links the stand-ins for all that the GPU or its libraries provide. `stand_ins` is used up.
void simulate_calls(const Simulation *simulation, LLVMModuleRef stand_ins);

// A new string in the module.
LLVMValueRef simulate_string(LLVMModuleRef module, const char *text);
// A string with the instruction's "file:line", which may be empty. Those of one line share it.
LLVMValueRef simulate_source_line(LLVMValueRef instruction);

// A struct that the scheduler finds by its name.
static inline void add_constant(LLVMModuleRef module, const char *name, LLVMValueRef *fields,
                                size_t count) {
  LLVMValueRef value = LLVMConstStructInContext(ir_context(), fields, (unsigned)count, false);
  LLVMValueRef global = LLVMAddGlobal(module, LLVMTypeOf(value), name);
  LLVMSetInitializer(global, value);
  LLVMSetGlobalConstant(global, true);
  LLVMSetVisibility(global, LLVMProtectedVisibility);
}
