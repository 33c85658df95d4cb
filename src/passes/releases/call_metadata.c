// Drops a mark that release 18 puts on the calls of AMD's intrinsics. The simulator's code is read
// by the newest release, and 23 allows it only on loads.
//
//   %id = call i32 @llvm.amdgcn.workitem.id.x(), !noundef !0   ->   the same without !noundef
#include "passes/ir.h"
#include "passes/pipeline.h"

void pass_call_metadata(LLVMModuleRef module) {
  unsigned kind = ir_metadata_kind("noundef");
  EACH_FUNCTION (function, module)
    EACH_INSTRUCTION (call, function)
      if (LLVMIsACallInst(call)) LLVMSetMetadata(call, kind, NULL);
}
