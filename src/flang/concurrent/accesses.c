#include "flang/concurrent/accesses.h"

#include <mlir-c/BuiltinAttributes.h>
#include <string.h>

static MlirValue *find(const Operands *values, MlirValue value) {
  FOR_EACH (each, values) {
    if (mlirValueEqual(*each, value)) return each;
  }
  return NULL;
}

static bool has_varying_operand(MlirOperation operation, const Operands *varying) {
  for (intptr_t i = 0; i < mlirOperationGetNumOperands(operation); i++)
    if (find(varying, mlirOperationGetOperand(operation, i))) return true;
  return false;
}

static void set_varying(Operands *varying, MlirValue value, bool varies) {
  MlirValue *found = find(varying, value);
  if (found && !varies) *found = (MlirValue){0};
  if (!found && varies) fir_require(VECTOR_PUSH(varying, value));
}

static void set_arguments_varying(Operands *varying, MlirBlock block) {
  for (intptr_t i = 0; i < mlirBlockGetNumArguments(block); i++)
    set_varying(varying, mlirBlockGetArgument(block, i), true);
}

static bool is_assignment(MlirOperation operation) {
  return fir_is(operation, "fir.store") || fir_is(operation, "hlfir.assign");
}

static bool is_scalar_variable(MlirValue value) {
  return fir_is(fir_definition(value), "hlfir.declare") && !strstr(fir_type_of(value), "array<");
}

static MlirValue unconverted(MlirValue value) {
  while (fir_is(fir_definition(value), "fir.convert"))
    value = mlirOperationGetOperand(fir_definition(value), 0);
  return value;
}

static bool is_unit(MlirValue step) {
  MlirOperation constant = fir_definition(unconverted(step));
  return fir_is(constant, "arith.constant") &&
         labs(strtol(fir_attribute(constant, "value"), NULL, 10)) == 1;
}

// Ranges that start alike have a value in common, and so have those that end alike without gaps.
static bool has_varying_counter(MlirOperation loop, const Operands *varying) {
  enum { FIRST, LAST, STEP };
  return find(varying, mlirOperationGetOperand(loop, FIRST)) &&
         (find(varying, mlirOperationGetOperand(loop, LAST)) ||
          !is_unit(mlirOperationGetOperand(loop, STEP)));
}

// While a scalar holds a varying value its address counts as one, and so do the loads from it.
static void follow(MlirOperation operation, Operands *varying) {
  if (is_assignment(operation)) {
    MlirValue place = mlirOperationGetOperand(operation, 1);
    if (is_scalar_variable(place))
      set_varying(varying, place, find(varying, mlirOperationGetOperand(operation, 0)));
    return;
  }
  if (!has_varying_operand(operation, varying)) return;
  for (intptr_t i = 0; i < mlirOperationGetNumResults(operation); i++)
    set_varying(varying, mlirOperationGetResult(operation, i), true);
  if (fir_is(operation, "fir.do_loop") && has_varying_counter(operation, varying))
    set_arguments_varying(varying, fir_body(operation));
  for (intptr_t i = 0; fir_is(operation, "fir.call") && i < mlirOperationGetNumOperands(operation);
       i++) {
    MlirValue argument = mlirOperationGetOperand(operation, i);
    if (is_scalar_variable(argument)) set_varying(varying, argument, true);
  }
}

Operands accesses_varying_values(MlirOperation loop) {
  Operands varying = {0};
  set_arguments_varying(&varying, fir_body(loop));
  const Operations operations = fir_find(loop, NULL);
  FOR_EACH (operation, &operations) follow(*operation, &varying);
  return varying;
}

static bool gives_part(MlirOperation user) {
  static const char *const names[] = {"hlfir.designate", "hlfir.declare", "hlfir.copy_in",
                                      "fir.convert",     "fir.embox",     "fir.emboxchar",
                                      "fir.rebox",       "fir.box_addr"};
  for (size_t i = 0; i < COUNT_OF(names); i++)
    if (fir_is(user, names[i])) return true;
  return fir_is(user, "fir.load") &&
         fir_type_is_descriptor(fir_type_of(mlirOperationGetResult(user, 0)));
}

static bool has_varying_subscript(MlirOperation user, const Operands *varying) {
  for (intptr_t i = 1; fir_is(user, "hlfir.designate") && i < mlirOperationGetNumOperands(user);
       i++)
    if (find(varying, mlirOperationGetOperand(user, i))) return true;
  return false;
}

// Whether `value` is loaded from a variable that is given `index` and nothing else.
static bool is_index(MlirValue value, MlirValue index) {
  MlirOperation load = fir_definition(unconverted(value));
  if (!fir_is(load, "fir.load")) return false;
  bool is_set = false;
  EACH_USE (use, mlirOperationGetOperand(load, 0)) {
    MlirOperation user = mlirOpOperandGetOwner(use);
    if (!is_assignment(user)) continue;
    if (!mlirValueEqual(unconverted(mlirOperationGetOperand(user, 0)), index)) return false;
    is_set = true;
  }
  return is_set;
}

static bool has_subscript(MlirOperation part, MlirValue index) {
  enum { SUBSCRIPTS = 2 };
  const Operands subscripts = fir_group(part, SUBSCRIPTS);
  MlirAttribute triplets =
      mlirOperationGetAttributeByName(part, mlirStringRefCreateFromCString("is_triplet"));
  intptr_t dimension = 0;
  for (size_t i = 0; i < subscripts.count; i++) {
    if (mlirDenseBoolArrayGetElement(triplets, dimension++))
      i += 2;
    else if (is_index(subscripts.items[i], index))
      return true;
  }
  return false;
}

static bool has_every_index(MlirOperation user, const Operands *indices) {
  if (!fir_is(user, "hlfir.designate")) return false;
  FOR_EACH (index, indices) {
    if (!has_subscript(user, *index)) return false;
  }
  return true;
}

// Whether the use is a call's argument that is INTENT(OUT). Only this file's procedures show that.
static bool is_output(MlirOpOperand use) {
  MlirOperation call = mlirOpOperandGetOwner(use);
  const Operations functions = fir_find(fir_enclosing(call, "builtin.module"), "func.func");
  const char *symbol = fir_attribute(call, "callee");
  MlirOperation callee = fir_named(&functions, symbol + (*symbol == '@'));
  if (mlirOperationIsNull(callee) || mlirBlockIsNull(fir_body(callee))) return false;
  EACH_USE (inner, mlirBlockGetArgument(fir_body(callee), mlirOpOperandGetOperandNumber(use)))
    if (fir_attribute_has(mlirOpOperandGetOwner(inner), "fortran_attrs", "intent_out")) return true;
  return false;
}

static void note_call(MlirOpOperand use, Accesses *accesses) {
  MlirOperation call = mlirOpOperandGetOwner(use);
  if (mlirOperationGetNumResults(call) && fir_attribute_has(call, "procedure_attrs", "pure")) {
    accesses->reads = true;
    return;
  }
  accesses->is_passed = true;
  accesses->writes |= is_output(use);
}

typedef bool IsLeftOut(MlirOperation user, const Operands *values);

static void add_accesses(MlirOperation origin, MlirOperation loop, IsLeftOut *is_left_out,
                         const Operands *values, Accesses *accesses) {
  for (intptr_t i = 0; i < mlirOperationGetNumResults(origin); i++) {
    EACH_USE (use, mlirOperationGetResult(origin, i)) {
      MlirOperation user = mlirOpOperandGetOwner(use);
      if (is_left_out(user, values)) continue;
      if (gives_part(user))
        add_accesses(user, loop, is_left_out, values, accesses);
      else if (!fir_is_inside(user, loop) || fir_is(user, "fir.box_dims"))
        continue;
      else if (fir_is(user, "fir.call"))
        note_call(use, accesses);
      else if (is_assignment(user) && mlirOpOperandGetOperandNumber(use) == 1)
        accesses->writes = true;
      else
        accesses->reads = true;
    }
  }
}

Accesses accesses_of(MlirOperation declaration, MlirOperation loop, const Operands *varying) {
  Accesses accesses = {0};
  add_accesses(declaration, loop, has_varying_subscript, varying, &accesses);
  return accesses;
}

Accesses accesses_that_may_meet(MlirOperation declaration, MlirOperation loop) {
  Operands indices = {0};
  set_arguments_varying(&indices, fir_body(loop));
  Accesses accesses = {0};
  add_accesses(declaration, loop, has_every_index, &indices, &accesses);
  return accesses;
}
