// Until release 20 only an annotation marks a kernel, and the code generator remembers each
// function's annotations by its address. A kernel that a pass has made anew may lie where a deleted
// function did, and would then be dropped. The calling convention is asked next.
//
//   define void @k() "kernel"   ->   define ptx_kernel void @k() "kernel"
#include "passes/analysis/call_graph.h"
#include "passes/pipeline.h"

void pass_kernel_conventions(LLVMModuleRef module) {
  EACH_FUNCTION (function, module)
    if (is_kernel(function)) LLVMSetFunctionCallConv(function, LLVMPTXKernelCallConv);
}
