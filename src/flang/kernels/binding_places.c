// Keeps each binding in its place in a device's list of a type's bindings. flang drops the
// procedures that it does not know to be the device's, and their entries with them. A call takes
// its index from that list, and so would come to another binding.
//
//   fir.dt_entry "area", @_QMshapesParea   ->   fir.dt_entry "area", @hidden   ->   as it was
//
// A module file does not tell which procedures are the device's, and the link takes any file's copy
// of a type's tables. So those name all of another file's: see
// passes/fortran_library/absent_procedures.c.
#include "flang/fir.h"

#include <string.h>

#define HIDDEN_PROCEDURE "ferry.procedure"

static void keep_declarations(MlirOperation table, const Operations *functions) {
  const Operations addresses = fir_find(table, "fir.address_of");
  FOR_EACH (address, &addresses) {
    MlirOperation function = fir_named(functions, fir_attribute(*address, "symbol") + strlen("@"));
    if (!mlirOperationIsNull(function) && mlirBlockIsNull(fir_body(function)) &&
        !*fir_attribute(function, "omp.declare_target"))
      fir_declare_target(function);
  }
}

void repair_hide_bindings(MlirOperation module) {
  const Operations functions = fir_find(module, "func.func"),
                   globals = fir_find(module, "fir.global");
  FOR_EACH (global, &globals) {
    const char *name = fir_attribute(*global, "sym_name");
    if (strstr(name, "E.v.") || strstr(name, "E.s.")) keep_declarations(*global, &functions);
  }
  const Operations entries = fir_find(module, "fir.dt_entry");
  FOR_EACH (entry, &entries) {
    fir_set_string(*entry, HIDDEN_PROCEDURE, fir_attribute(*entry, "proc"));
    fir_set_attribute(*entry, "proc", "@" HIDDEN_PROCEDURE);
  }
}

void repair_binding_places(MlirOperation module) {
  const Operations entries = fir_find(module, "fir.dt_entry");
  FOR_EACH (entry, &entries) {
    fir_set_attribute(*entry, "proc", fir_attribute(*entry, HIDDEN_PROCEDURE));
    fir_remove_attribute(*entry, HIDDEN_PROCEDURE);
  }
}
