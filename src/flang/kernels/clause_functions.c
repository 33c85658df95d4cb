// Keeps in a device's code the functions that only clauses call. flang drops them with the host's
// procedures, and with each whatever names it: the call that initializes a private variable, or a
// whole `single` construct.
//
//   omp.single copyprivate(%x -> @_copy_i32)
//   func.func @_copy_i32   ->   func.func @_copy_i32 attributes {omp.declare_target = ...}
#include "base/text.h"
#include "flang/fir.h"

static void keep(MlirOperation function) {
  if (!*fir_attribute(function, "omp.declare_target")) fir_declare_target(function);
}

static void keep_callees(MlirOperation module, const Operations *recipes, const char *prefix) {
  FOR_EACH (recipe, recipes) {
    const Operations calls = fir_find(*recipe, "fir.call");
    FOR_EACH (call, &calls) {
      const char *callee = fir_attribute(*call, "callee");
      if (text_starts_with(callee, prefix))
        keep(fir_symbol(module, mlirStringRefCreateFromCString(callee + 1)));
    }
  }
}

// Outside a kernel a construct may be the host's alone, and there only the runtime's functions
// stay.
void repair_clause_functions(MlirOperation module) {
  const Operations all = fir_find(module, NULL);
  FOR_EACH (construct, &all) {
    const Operations copiers = fir_symbols_in(module, *construct, "copyprivate_syms");
    const Operations privatizers = fir_symbols_in(module, *construct, "private_syms");
    const Operations reductions = fir_symbols_in(module, *construct, "reduction_syms");
    FOR_EACH (copier, &copiers) keep(*copier);
    keep_callees(module, &privatizers, "@_Fortran");
    if (!reductions.count) continue;
    bool is_in_kernel = !mlirOperationIsNull(fir_enclosing(*construct, "omp.target"));
    keep_callees(module, &reductions, is_in_kernel ? "@" : "@_Fortran");
  }
}
