// Marks each function as prepared, so that the link can tell code that was compiled without Ferry.
//
//   define void @f()   ->   define void @f() "ferry-prepared"
#include "passes/normalize/stamp.h"

#include "passes/ir.h"
#include "passes/pipeline.h"

void pass_stamp(LLVMModuleRef module) {
  EACH_FUNCTION (function, module)
    if (!LLVMIsDeclaration(function)) ir_set_string_attribute(function, STAMP_ATTRIBUTE, "");
}
