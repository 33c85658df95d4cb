// Refuses a kernel's structure constructor that aims a pointer at a static variable. flang folds it
// to a constant, whose pointer leads to the image's own copy and not to the mapped variable.
//
//   fir.global @_QQro.holder constant { ... fir.address_of(@x) ... }
//   omp.target { fir.address_of(@_QQro.holder) }
#include "base/text.h"
#include "flang/fir.h"

#include <string.h>

static MlirOperation global_at(const Operations *globals, MlirOperation address) {
  return fir_named(globals, fir_attribute(address, "symbol") + strlen("@"));
}

static void examine(const Operations *globals, MlirOperation use, MlirOperation constant) {
  const Operations addresses = fir_find(constant, "fir.address_of");
  FOR_EACH (address, &addresses) {
    MlirOperation variable = global_at(globals, *address);
    if (mlirOperationIsNull(variable) || *fir_attribute(variable, "constant") ||
        *fir_attribute(variable, "omp.declare_target"))
      continue;
    fir_refuse(use, error_advise(error_new(ERROR_INVALID,
                                           "flang aims this structure constructor's pointer at the "
                                           "wrong copy of its target"),
                                 "give the component its target with `=>`"));
  }
}

void repair_folded_targets(MlirOperation module) {
  const Operations globals = fir_find(module, "fir.global"),
                   targets = fir_find(module, "omp.target");
  FOR_EACH (target, &targets) {
    const Operations addresses = fir_find(*target, "fir.address_of");
    FOR_EACH (address, &addresses) {
      if (!text_starts_with(fir_attribute(*address, "symbol"), "@_QQro")) continue;
      MlirOperation constant = global_at(&globals, *address);
      if (!mlirOperationIsNull(constant)) examine(&globals, *address, constant);
    }
  }
}
