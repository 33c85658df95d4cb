// Defines what a file calls of flang's runtime library, from device/library/fortran.
//
//   declare double @_FortranANorm2_8(...)   ->   define linkonce_odr double @_FortranANorm2_8(...)
#include "passes/library/linking.h"
#include "passes/pipeline.h"

void pass_link_fortran(LLVMModuleRef module) {
  if (ir_is_from(module, "flang"))
    link_needed(module, library_path(module, "fortran"), LINK_SHARED);
}
