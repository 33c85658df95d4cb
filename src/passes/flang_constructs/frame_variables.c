// Moves flang's variables of constant size into the entry block. It leaves those of a clause where
// the clause is, and there they would count as arrays of variable length, and grow in a loop.
//
//   entry: br %loop                             entry: %copy = alloca i32; br %loop
//   loop:  %copy = alloca i32; ...         ->   loop:  ...
#include "passes/ir.h"
#include "passes/pipeline.h"

static void gather(LLVMValueRef function) {
  LLVMValueRef place = ir_after_variables(function);
  EACH_INSTRUCTION (variable, function) {
    if (!LLVMIsAAllocaInst(variable) || ir_is_fixed_variable(variable)) continue;
    if (ir_variable_size(variable) != UINT64_MAX) ir_move_before(variable, place);
  }
}

// In C such an alloca is a call of alloca(), which gives new memory each time.
void pass_frame_variables(LLVMModuleRef module) {
  if (!ir_is_from(module, "flang")) return;
  EACH_FUNCTION (function, module)
    if (!LLVMIsDeclaration(function)) gather(function);
}
