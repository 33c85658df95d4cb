// Repairs the loop in which a mapper of flang's visits each element.
//
// When a component has an item of its own, flang also calls the parent's mapper for the bytes on
// either side of it. Those hold no whole element, so the count must round down, or the optimized
// loop would never meet its end. And the loop's variables would take more stack for each element.
//
//   entry: %count = udiv exact %size, 120        entry: %copy = alloca; %count = udiv %size, 120
//   loop:  %copy = alloca; ...              ->   loop:  ...
#include "base/text.h"
#include "passes/ir.h"
#include "passes/pipeline.h"

static void repair_mapper(LLVMValueRef mapper) {
  LLVMValueRef start = ir_after_variables(mapper);
  EACH_INSTRUCTION (instruction, mapper) {
    if (LLVMGetInstructionOpcode(instruction) == LLVMUDiv)
      LLVMSetExact(instruction, false);
    else if (LLVMIsAAllocaInst(instruction) && ir_variable_size(instruction) != UINT64_MAX &&
             !ir_is_fixed_variable(instruction))
      ir_move_before(instruction, start);
  }
}

void pass_mapper_loops(LLVMModuleRef module) {
  if (!ir_is_from(module, "flang")) return;
  EACH_FUNCTION (function, module) {
    if (!LLVMIsDeclaration(function) && text_starts_with(ir_name(function), ".omp_mapper."))
      repair_mapper(function);
  }
}
