#include "flang/allocations/twins.h"

#include "base/text.h"
#include "flang/build.h"
#include "flang/concurrent/loops.h"
#include "wire/fortran_section.h"

#include <mlir-c/BuiltinAttributes.h>
#include <mlir-c/BuiltinTypes.h>

static const char *twin_name(MlirOperation function) {
  return string_format("%s" FORTRAN_TWIN_SUFFIX, fir_attribute(function, "sym_name"));
}

// Any other result, and C's conventions, need more than a call to hand them on.
static bool has_plain_interface(MlirOperation function) {
  MlirType type = mlirTypeAttrGetValue(
      mlirOperationGetAttributeByName(function, mlirStringRefCreateFromCString("function_type")));
  if (*fir_attribute(function, "fir.bindc_name") || *fir_attribute(function, "llvm.linkage"))
    return false;
  if (!mlirFunctionTypeGetNumResults(type)) return true;
  return fir_type_is_scalar(fir_type_text(mlirFunctionTypeGetResult(type, 0)));
}

bool twin_is_possible(MlirOperation function) {
  return is_for_devices(function) && !mlirBlockIsNull(fir_body(function)) &&
         has_plain_interface(function) && !fir_find(function, "omp.target").count;
}

static void add_watches(MlirOperation twin) {
  for (intptr_t left = mlirBlockGetNumArguments(fir_body(twin)); left > 0; left--)
    fir_add_parameter(twin, fir_type(POINTER));
}

MlirOperation twin_define(MlirOperation function) {
  build_before(function);
  MlirOperation twin = build_clone(function, NO_OPERANDS);
  fir_set_string(twin, "sym_name", twin_name(function));
  add_watches(twin);
  return twin;
}

bool twin_is_called_by(MlirOperation call) {
  return text_ends_with(fir_attribute(call, "callee"), FORTRAN_TWIN_SUFFIX);
}

bool twin_can_serve(MlirOperation call) {
  MlirOperation callee = fir_callee(call);
  return twin_is_called_by(call) ||
         (!mlirOperationIsNull(callee) && mlirBlockIsNull(fir_body(callee)) &&
          has_plain_interface(callee));
}

static void define_weakly(MlirOperation callee, MlirOperation call) {
  build_before(callee);
  MlirOperation twin = build_clone(callee, NO_OPERANDS);
  fir_set_string(twin, "sym_name", twin_name(callee));
  fir_remove_attribute(twin, "sym_visibility");
  fir_set_attribute(twin, "llvm.linkage", "#llvm.linkage<weak>");
  fir_declare_target(twin);

  MlirBlock body = mlirBlockCreate(0, NULL, NULL);
  mlirRegionAppendOwnedBlock(mlirOperationGetRegion(twin, 0), body);
  MlirOperation inner = mlirOperationClone(call);
  mlirBlockAppendOwnedOperation(body, inner);
  MlirLocation line = mlirOperationGetLocation(call);
  for (intptr_t i = 0; i < mlirOperationGetNumOperands(call); i++) {
    MlirType type = mlirValueGetType(mlirOperationGetOperand(call, i));
    mlirOperationSetOperand(inner, i, mlirBlockAddArgument(body, type, line));
  }
  MlirOperationState end =
      mlirOperationStateGet(mlirStringRefCreateFromCString("func.return"), line);
  if (mlirOperationGetNumResults(inner))
    mlirOperationStateAddOperands(&end, 1, (MlirValue[]){mlirOperationGetResult(inner, 0)});
  mlirBlockAppendOwnedOperation(body, mlirOperationCreate(&end));
  mlirOperationSetLocation(twin, line);
  add_watches(twin);
}

static void redirect(MlirOperation call) {
  MlirOperation callee = fir_callee(call);
  MlirOperation module = fir_enclosing(call, "builtin.module");
  if (mlirOperationIsNull(fir_symbol(module, mlirStringRefCreateFromCString(twin_name(callee)))))
    define_weakly(callee, call);
  build_before(call);
  MlirValue none = build("fir.zero_bits", POINTER, NO_OPERANDS, "");
  for (intptr_t left = mlirOperationGetNumOperands(call); left > 0; left--)
    fir_add_operand(call, none);
  fir_set_attribute(call, "callee", string_format("@\"%s\"", twin_name(callee)));
}

void twin_pass(MlirOperation call, int place, MlirValue watch) {
  if (!twin_is_called_by(call)) redirect(call);
  mlirOperationSetOperand(call, mlirOperationGetNumOperands(call) / 2 + place, watch);
}
