// Keeps a file's notes from the optimizer and from the link's garbage collection, though nothing
// refers to them. See wire/fortran_concurrent.h.
//
//   @ferry_fortran_notes = private constant ...   ->   the same in that section, and in @llvm.used
#include "passes/ir.h"
#include "passes/pipeline.h"
#include "wire/fortran_concurrent.h"

void pass_kept_notes(LLVMModuleRef module) {
  LLVMValueRef notes = LLVMGetNamedGlobal(module, FORTRAN_NOTES_SECTION);
  if (!notes) return;
  LLVMSetSection(notes, FORTRAN_NOTES_SECTION);
  LLVMSetAlignment(notes, 1); // the next file's follow with no gap
  ir_add_used_list(module, "llvm.used", &(Values){&notes, 1});
}
