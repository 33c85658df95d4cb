// Tells release 18's optimizer how large an NVIDIA GPU's grid can be, which later ones know.
// Without that it cannot see that a team's size is the same as a signed number and as an unsigned
// one.
//
//   call i32 @llvm.nvvm.read.ptx.sreg.ntid.x()   ->   the same, with !range !{i32 1, i32 1025}
#include "passes/ir.h"
#include "passes/own_release.h"
#include "passes/pipeline.h"

enum { MOST_THREADS = 1024 };

static void set_range(LLVMModuleRef module, const char *name, uint64_t least, uint64_t most) {
  LLVMValueRef range =
      LLVMMDNodeInContext(ir_context(), ARGUMENTS(ir_int32(least), ir_int32(most + 1)));
  Values calls = ir_calls_of(module, string_format("llvm.nvvm.read.ptx.sreg.%s.x", name));
  FOR_EACH (call, &calls) LLVMSetMetadata(*call, ir_metadata_kind("range"), range);
  VECTOR_FREE(&calls);
}

void pass_grid_ranges(LLVMModuleRef module) {
  if (!OWN_RELEASE->lacks_grid_ranges) return;
  set_range(module, "tid", 0, MOST_THREADS - 1);
  set_range(module, "ntid", 1, MOST_THREADS);
  set_range(module, "ctaid", 0, INT32_MAX - 1);
  set_range(module, "nctaid", 1, INT32_MAX);
}
