// What the computation of a pointer shows about where it points.
#pragma once

#include "ir/simulate.h"
#include "wire/simulator.h"

typedef struct {
  SimSpace home;      // of the variable that it is an offset from; generic if that is not known
  SimSpace cast_to;   // another space that it has been cast to; generic if there is none
  uint64_t alignment; // that it is sure to have
} Origin;

// The shared variables have been moved into their block.
Origin origin_of(const Simulation *simulation, LLVMValueRef pointer);
// Whether `value` is one pointer, made from its first operand by an offset or a cast.
bool is_derived_pointer(LLVMValueRef value);

static inline bool is_pointer(LLVMValueRef value) {
  return LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMPointerTypeKind;
}

// Generic for a space that the simulator does not tell apart.
static inline SimSpace space_of(LLVMValueRef pointer) {
  unsigned space = LLVMGetPointerAddressSpace(LLVMTypeOf(pointer));
  return space == SIM_GLOBAL || (space >= SIM_SHARED && space <= SIM_STACK) ? (SimSpace)space
                                                                            : SIM_GENERIC;
}
