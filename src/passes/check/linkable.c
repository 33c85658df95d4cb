// Refuses what a GPU's code generator or linker would fail on, in words about the user's source. It
// changes nothing. The simulators get the same verdict, though the host could do most of it.
//
//   call void @_Z4stepi(i32 1), !dbg !7
//   ->  ferry: error: a.cpp:7: undefined reference to 'step(int)' in device code. Define it ...
#include "passes/check/linkable.h"

#include "passes/pipeline.h"

static const char *processor_of(LLVMModuleRef module) {
  EACH_FUNCTION (function, module) {
    const char *processor = ir_string_attribute(function, "target-cpu");
    if (processor && *processor && !LLVMIsDeclaration(function)) return processor;
  }
  return "";
}

void pass_linkable(LLVMModuleRef module) {
  LinkCheck check = {module, ir_is_for_amd(module), processor_of(module)};
  check_symbols(&check);
  check_operations(&check);
  check_storage(&check);
  refusals_conclude(&check.refusals);
}
