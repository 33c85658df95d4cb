// Tells the runtime where the program's own Fortran library is, which carries out the kernels'
// STOP, PRINT and WRITE. A file whose kernels have such a statement has it in their host versions
// too.
//
//   declare ptr @_FortranAioBeginExternalListOutput(...)
//   ->  and  @__ferry_fortran_library.table = [@_FortranAStopStatement, ...], with an offload entry
#include "base/text.h"
#include "passes/indirect/entries.h"
#include "passes/pipeline.h"
#include "wire/fortran.h"

#include <llvm-c/Comdat.h>

#define NAME_OF(name) "_FortranA" #name,
static const char *const names[] = {FORTRAN_LIBRARY(NAME_OF)};

static bool has_statements(LLVMModuleRef module) {
  EACH_FUNCTION (function, module)
    if (text_starts_with(ir_name(function), "_FortranAio") ||
        text_starts_with(ir_name(function), "_FortranAStop"))
      return true;
  return false;
}

static LLVMValueRef declared(LLVMModuleRef module, const char *name) {
  LLVMValueRef function = LLVMGetNamedFunction(module, name);
  if (function) return function;
  return LLVMAddFunction(module, name, LLVMFunctionType(ir_void_type(), NULL, 0, true));
}

void pass_host_fortran_library(LLVMModuleRef module) {
  if (!ir_is_from(module, "flang") || !has_statements(module) ||
      LLVMGetNamedGlobal(module, FORTRAN_LIBRARY_SYMBOL))
    return;
  LLVMValueRef functions[COUNT_OF(names)];
  for (size_t i = 0; i < COUNT_OF(names); i++) functions[i] = declared(module, names[i]);
  LLVMValueRef table = entries_add_constant(
      module, FORTRAN_LIBRARY_SYMBOL ".table",
      LLVMConstArray2(ir_pointer_type(), functions, COUNT_OF(functions)), LLVMPrivateLinkage);
  LLVMSetComdat(table, LLVMGetOrInsertComdat(module, FORTRAN_LIBRARY_SYMBOL));
  entries_add(module, table, FORTRAN_LIBRARY_SYMBOL, ENTRY_FORTRAN_LIBRARY);
}
