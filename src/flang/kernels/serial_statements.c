// flang runs the scalar parts of a target region's `workdistribute` on the host, whose copy of the
// data is not the device's. A region with such a part runs on one thread of the device instead.
//
//   omp.target { omp.teams { omp.workdistribute { a = b; s = sum(a) } } }
// becomes
//   omp.target { a = b; s = sum(a) }
#include "base/text.h"
#include "flang/items.h"

#include <string.h>

// The host's copy is then as good as the device's.
static bool is_only_sent(MlirOperation target, MlirValue address) {
  MlirOperation declaration = fir_definition(address);
  unsigned group;
  if (!fir_is(declaration, "hlfir.declare") || !items_find_group(target, &group)) return false;
  const Operands items = fir_group(target, group);
  intptr_t first = mlirBlockGetNumArguments(fir_body(target)) - (intptr_t)items.count;
  for (size_t i = 0; i < items.count; i++) {
    MlirValue argument = mlirBlockGetArgument(fir_body(target), first + (intptr_t)i);
    if (mlirValueEqual(argument, mlirOperationGetOperand(declaration, 0)))
      return !item_has(fir_definition(items.items[i]), "from");
  }
  return false;
}

static bool has_scalar_result(MlirOperation operation) {
  return mlirOperationGetNumResults(operation) &&
         fir_type_is_scalar(fir_type_of(mlirOperationGetResult(operation, 0)));
}

static bool touches_data_alone(MlirOperation target, MlirOperation operation) {
  if (fir_is(operation, "hlfir.assign")) {
    const char *type = fir_type_behind(fir_type_of(mlirOperationGetOperand(operation, 1)));
    return !fir_type_is(type, "array");
  }
  if (fir_is(operation, "fir.load"))
    return has_scalar_result(operation) &&
           !is_only_sent(target, mlirOperationGetOperand(operation, 0));
  const char *name = mlirIdentifierStr(mlirOperationGetName(operation)).data;
  return fir_is(operation, "fir.call") || fir_is(operation, "fir.do_loop") ||
         (text_starts_with(name, "hlfir.") && has_scalar_result(operation));
}

static bool has_scalar_part(MlirOperation target, MlirOperation statements) {
  for (MlirOperation at = mlirBlockGetFirstOperation(fir_body(statements));
       !mlirOperationIsNull(at); at = mlirOperationGetNextInBlock(at))
    if (touches_data_alone(target, at)) return true;
  return false;
}

static void dissolve(MlirOperation construct) {
  if (mlirBlockGetNumArguments(fir_body(construct)))
    fir_refuse(
        construct,
        error_advise(
            error_new(ERROR_INVALID, "flang would run a part of this `workdistribute` on the host"),
            "move its scalar statements and values to a target region of their own"));
  for (MlirOperation first;
       !fir_is(first = mlirBlockGetFirstOperation(fir_body(construct)), "omp.terminator");)
    mlirOperationMoveBefore(first, construct);
  mlirOperationDestroy(construct);
}

void repair_serial_statements(MlirOperation module) {
  const Operations regions = fir_find(module, "omp.workdistribute");
  FOR_EACH (statements, &regions) {
    MlirOperation target = fir_enclosing(*statements, "omp.target");
    MlirOperation teams = mlirOperationGetParentOperation(*statements);
    if (mlirOperationIsNull(target) || !has_scalar_part(target, *statements)) continue;
    dissolve(*statements);
    dissolve(teams);
    fir_remove_attribute(target, "omp.combined");
  }
}
