// Gives a private scalar that its construct reads, and never sets, the original's value, and warns.
// OpenMP leaves that value undefined, so the clause is a mistake for `firstprivate` or `shared`. No
// other private variable changes, and so no valid program pays for a copy.
//
//   omp.parallel private(@x_private %x -> %own) { fir.load %own }
//   ->   omp.parallel private(@x_private %x -> %own) { fir.load %x }
#include "flang/concurrent/analysis/callees.h"
#include "flang/concurrent/loops.h"

#include <string.h>

static bool is_only_read(MlirOperation declaration) {
  bool is_read = false;
  for (intptr_t i = 0; i < mlirOperationGetNumResults(declaration); i++)
    EACH_USE (use, mlirOperationGetResult(declaration, i)) {
      if (!fir_is(mlirOpOperandGetOwner(use), "fir.load")) return false;
      is_read = true;
    }
  return is_read;
}

// Null unless `construct` has the variable in `private`.
static MlirValue original_of(MlirOperation construct, const char *symbol) {
  if (!strstr(fir_attribute(construct, "private_syms"), string_format("@%s_private_", symbol)))
    return (MlirValue){0};
  for (intptr_t i = 0; i < mlirOperationGetNumOperands(construct); i++) {
    MlirValue operand = mlirOperationGetOperand(construct, i);
    MlirOperation origin = fir_definition(operand);
    if (fir_is(origin, "hlfir.declare") && strcmp(fir_attribute(origin, "uniq_name"), symbol) == 0)
      return operand;
  }
  return (MlirValue){0};
}

static void repair_declaration(MlirOperation declaration) {
  MlirValue own = mlirOperationGetOperand(declaration, 0);
  if (!mlirValueIsABlockArgument(own) || !is_only_read(declaration) ||
      !fir_type_is(fir_type_of(own), "ref") ||
      !fir_type_is_scalar(fir_type_inside(fir_type_of(own))))
    return;
  MlirOperation construct = mlirBlockGetParentOperation(mlirBlockArgumentGetOwner(own));
  MlirValue original = original_of(construct, fir_attribute(declaration, "uniq_name"));
  if (mlirValueIsNull(original)) return;
  concurrent_warn(construct,
                  string_format("'%s' is private here and is read, but never set. Make it "
                                "`firstprivate` or `shared`",
                                variable_name(declaration)));
  // A kernel cannot see the host's variable.
  if (!fir_is(construct, "omp.target")) mlirOperationSetOperand(declaration, 0, original);
}

void repair_unset_privates(MlirOperation module) {
  const Operations declarations = fir_find(module, "hlfir.declare");
  FOR_EACH (each, &declarations) repair_declaration(*each);
}
