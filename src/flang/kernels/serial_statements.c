// flang runs the scalar parts of a target region's `workdistribute` on the host, whose copy of the
// data is not the device's. A region with such a part runs on one thread of the device instead.
//
//   omp.target { omp.teams { omp.workdistribute { a = b; s = sum(a) } } }
// becomes
//   omp.target { a = b; s = sum(a) }
#include "base/text.h"
#include "flang/kernels/entries.h"

// The region then gets the host's value. A mapped scalar may be present with a newer one.
static bool is_passed_by_value(MlirOperation target, MlirValue address) {
  MlirOperation declaration = fir_definition(address);
  if (!fir_is(declaration, "hlfir.declare")) return false;
  for (size_t place = 0; place < fir_group(target, TARGET_MAPS).count; place++) {
    const Entry entry = entry_at(target, place);
    if (mlirValueEqual(entry.argument, mlirOperationGetOperand(declaration, 0)))
      return entry_is_copied(entry);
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
           !is_passed_by_value(target, mlirOperationGetOperand(operation, 0));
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
