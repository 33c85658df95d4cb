#include "flang/concurrent/analysis/callees.h"

#include <string.h>

MlirOperation callee_of(MlirOperation call, const Operations *functions) {
  const char *callee = fir_attribute(call, "callee");
  return fir_named(functions, *callee ? callee + strlen("@") : "");
}

void callees_add(Operations *reached, const Operations *functions) {
  for (size_t i = 0; i < reached->count; i++) {
    const Operations calls = fir_find(reached->items[i], "fir.call");
    FOR_EACH (call, &calls) {
      MlirOperation function = callee_of(*call, functions);
      if (!mlirOperationIsNull(function) && !operations_contain(reached, function))
        fir_require(VECTOR_PUSH(reached, function));
    }
  }
}

// An associate name is declared with another's declaration.
static MlirOperation address_of(MlirOperation declaration) {
  MlirOperation origin = fir_definition(mlirOperationGetOperand(declaration, 0));
  while (fir_is(origin, "fir.convert") || fir_is(origin, "fir.coordinate_of"))
    origin = fir_definition(mlirOperationGetOperand(origin, 0));
  return fir_is(origin, "fir.address_of") ? origin : (MlirOperation){0};
}

MlirOperation variable_global(MlirOperation declaration) {
  if (mlirOperationIsNull(address_of(declaration))) return (MlirOperation){0};
  return fir_global_of(fir_enclosing(declaration, "builtin.module"),
                       mlirOperationGetOperand(declaration, 0));
}

// Each procedure has its own names for what lies in a COMMON block.
static const char *identity_of(MlirOperation declaration) {
  MlirOperation address = address_of(declaration);
  if (mlirOperationIsNull(address)) return fir_attribute(declaration, "uniq_name");
  return string_format("%s %s %s", fir_attribute(address, "symbol"),
                       fir_attribute(declaration, "storage_offset"),
                       fir_type_of(mlirOperationGetOperand(declaration, 0)));
}

bool variables_are_same(MlirOperation first, MlirOperation second) {
  return strcmp(identity_of(first), identity_of(second)) == 0;
}

const char *variable_name(MlirOperation declaration) {
  const char *symbol = fir_attribute(declaration, "uniq_name"), *mark = strrchr(symbol, 'E');
  return mark ? mark + 1 : symbol;
}

static bool is_outer(MlirOperation declaration) {
  if (fir_attribute_has(declaration, "fortran_attrs", "host_assoc")) return true;
  MlirOperation global = variable_global(declaration);
  return !mlirOperationIsNull(global) && !*fir_attribute(global, "constant") &&
         !*fir_attribute(global, "omp.declare_target");
}

static bool has_variable(const Operations *declarations, MlirOperation variable) {
  FOR_EACH (each, declarations) {
    if (variables_are_same(*each, variable)) return true;
  }
  return false;
}

// flang declares all that a procedure could name. Hosts come before their internal procedures in
// `reached`, so a variable of a host that is itself called is known as its own.
Operations callees_outer_variables(MlirOperation function, const Operations *functions) {
  Operations reached = {0}, own = {0}, outer = {0};
  fir_require(VECTOR_PUSH(&reached, function));
  callees_add(&reached, functions);
  FOR_EACH (procedure, &reached) {
    const Operations declarations = fir_find(*procedure, "hlfir.declare");
    FOR_EACH (each, &declarations) {
      if (!fir_is_used(mlirOperationGetResult(*each, 0)) &&
          !fir_is_used(mlirOperationGetResult(*each, 1)))
        continue;
      if (fir_attribute_has(*each, "fortran_attrs", "internal_assoc"))
        fir_require(VECTOR_PUSH(&own, *each));
      else if (is_outer(*each) && !has_variable(&own, *each) && !has_variable(&outer, *each))
        fir_require(VECTOR_PUSH(&outer, *each));
    }
  }
  return outer;
}
