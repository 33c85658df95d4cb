// Gives each instruction a source line in its own function.
//
// When a `target data` region ends in a nowait construct that has an `if` clause, clang 22 leaves
// the call that ends the region in the scope of the task's function. LLVM's reader of bitcode then
// prints a screenful, and drops the file's debug information.
//
//   define void @main() !dbg !1 {              define void @main() !dbg !1 {
//     call void @end_data(), !dbg !3      ->     call void @end_data(), !dbg !4
//   }                                          }
//   !3 = !DILocation(line: 4, scope: !2)       !4 = !DILocation(line: 4, scope: !1)
#include "passes/ir.h"
#include "passes/pipeline.h"

#include <llvm-c/DebugInfo.h>

static bool is_block(LLVMMetadataRef scope) {
  LLVMMetadataKind kind = LLVMGetMetadataKind(scope);
  return kind == LLVMDILexicalBlockMetadataKind || kind == LLVMDILexicalBlockFileMetadataKind;
}

// A block's operands are its file and its scope.
static LLVMMetadataRef scope_around(LLVMMetadataRef block) {
  LLVMValueRef node = LLVMMetadataAsValue(ir_context(), block);
  LLVMValueRef operands[LLVMGetMDNodeNumOperands(node)];
  LLVMGetMDNodeOperands(node, operands);
  return LLVMValueAsMetadata(operands[1]);
}

static LLVMMetadataRef subprogram_of(LLVMMetadataRef location) {
  while (LLVMDILocationGetInlinedAt(location)) location = LLVMDILocationGetInlinedAt(location);
  LLVMMetadataRef scope = LLVMDILocationGetScope(location);
  while (is_block(scope)) scope = scope_around(scope);
  return scope;
}

static void repair(LLVMValueRef function, LLVMMetadataRef subprogram) {
  EACH_INSTRUCTION (instruction, function) {
    LLVMMetadataRef location = LLVMInstructionGetDebugLoc(instruction);
    if (!location || subprogram_of(location) == subprogram) continue;
    LLVMInstructionSetDebugLoc(
        instruction,
        LLVMDIBuilderCreateDebugLocation(ir_context(), LLVMDILocationGetLine(location),
                                         LLVMDILocationGetColumn(location), subprogram, NULL));
  }
}

void pass_debug_scopes(LLVMModuleRef module) {
  EACH_FUNCTION (function, module)
    if (LLVMGetSubprogram(function)) repair(function, LLVMGetSubprogram(function));
}
