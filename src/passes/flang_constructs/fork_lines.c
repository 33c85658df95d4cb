// Gives the call that starts a region the line of its directive. flang leaves it with the last line
// of the region's body, so a breakpoint there would first stop outside the region, where its
// private variables do not exist.
//
//   call @__kmpc_fork_call(..., ptr @region), !dbg line 8   ->   ..., !dbg line 6
#include "passes/ir.h"
#include "passes/pipeline.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

static void move_to_line(LLVMValueRef instruction, unsigned line) {
  LLVMMetadataRef place = LLVMInstructionGetDebugLoc(instruction);
  if (!place || LLVMDILocationGetLine(place) <= line) return;
  LLVMInstructionSetDebugLoc(instruction, LLVMDIBuilderCreateDebugLocation(
                                              ir_context(), line, 0, LLVMDILocationGetScope(place),
                                              LLVMDILocationGetInlinedAt(place)));
}

// The code that fills the region's arguments comes before the call, on the same line.
static void move_start(LLVMValueRef call, unsigned line) {
  unsigned wrong = LLVMGetDebugLocLine(call);
  EACH_IN_BLOCK (instruction, LLVMGetInstructionParent(call))
    if (LLVMGetDebugLocLine(instruction) == wrong) move_to_line(instruction, line);
}

void pass_fork_lines(LLVMModuleRef module) {
  if (!ir_is_from(module, "flang")) return;
  EACH_FUNCTION (region, module) {
    LLVMMetadataRef subprogram = LLVMGetSubprogram(region);
    if (!subprogram || !strstr(ir_name(region), "..omp_par")) continue;
    EACH_USE (use, region) {
      LLVMValueRef call = LLVMGetUser(use);
      if (ir_calls(call, "__kmpc_")) move_start(call, LLVMDISubprogramGetLine(subprogram));
    }
  }
}
