// Defines what a file calls of libstdc++'s compiled part, from device/library/cxx.
//
//   declare void @_ZSt17__throw_bad_allocv()
//   ->   define linkonce void @_ZSt17__throw_bad_allocv() { @__ferry_fail("it threw ...") }
//
// A file that registers a static local's destructor also gets the destructor that runs those.
#include "passes/library/library_bridge.h"
#include "passes/library/linking.h"
#include "passes/pipeline.h"

static void run_exit_handlers_at_end(LLVMModuleRef module) {
  static const char name[] = "__ferry_run_exit_handlers";
  LLVMValueRef registrar = LLVMGetNamedFunction(module, "__cxa_atexit");
  if (!registrar || !LLVMIsDeclaration(registrar) || LLVMGetNamedFunction(module, name)) return;
  LLVMTypeRef type = LLVMFunctionType(ir_void_type(), NULL, 0, false);
  add_destructor(module, LLVMAddFunction(module, name, type));
}

void pass_link_cxx(LLVMModuleRef module) {
  run_exit_handlers_at_end(module);
  link_needed(module, library_path(module, "cxx"), LINK_SHARED);
}
