// Names the release of LLVM in NVIDIA's image, from which ptxas drops the compiler's own name.
//
//   @__ferry_release = constant i32 23
#include "passes/ir.h"
#include "passes/own_release.h"
#include "passes/pipeline.h"
#include "wire/launch_version.h"

void pass_release_mark(LLVMModuleRef module) {
  const uint32_t number = OWN_RELEASE->number;
  if (!LLVMGetNamedGlobal(module, RELEASE_SYMBOL))
    ir_export_bytes(module, RELEASE_SYMBOL, &number, sizeof number);
}
