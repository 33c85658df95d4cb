// Lets the optimizer inline the weak twins that no file has replaced, and so drop the watches that
// were handed to them. See flang/allocations/twins.h.
//
//   define weak void @_QMmPstep_ferry1(...)   ->   define internal void @_QMmPstep_ferry1(...)
#include "passes/ir.h"
#include "passes/pipeline.h"
#include "wire/fortran_section.h"

#include <string.h>

void pass_settled_twins(LLVMModuleRef module) {
  EACH_FUNCTION (function, module)
    if (LLVMGetLinkage(function) == LLVMWeakAnyLinkage &&
        strstr(ir_name(function), FORTRAN_TWIN_SUFFIX))
      LLVMSetLinkage(function, LLVMInternalLinkage);
}
