// Lets a kernel name an optional argument that is absent. flang reads its value or descriptor to
// start the kernel, which then asks whether its own copy is there. So the host passes the answer,
// and gives the construct a stand-in for an absent argument.
//
//   omp.target map_entries(%x -> %y) { fir.is_present %y }
// becomes
//   %given = fir.is_present %x
//   %safe = arith.select %given, %x, %stand_in
//   omp.target map_entries(%safe -> %y, %given -> %flag) { fir.load %flag }
//
// The same goes for a DO CONCURRENT that becomes a kernel. Each call that passes such an argument
// on asks first, so a procedure never gets the stand-in or a private copy of it.
#include "flang/build.h"
#include "flang/kernels/entries.h"
#include "flang/optional/stand_ins.h"
#include "wire/fortran_section.h"

#include <string.h>

// Constructs declare a variable again, under the same name.
static bool is_same_variable(MlirOperation declaration, MlirOperation argument) {
  return fir_is(declaration, "hlfir.declare") &&
         strcmp(fir_attribute(declaration, "uniq_name"), fir_attribute(argument, "uniq_name")) == 0;
}

static Operations questions_about(MlirOperation argument, MlirOperation kernel) {
  const Operations all = fir_find(kernel, "fir.is_present");
  Operations questions = {0};
  FOR_EACH (question, &all) {
    if (is_same_variable(fir_definition(mlirOperationGetOperand(*question, 0)), argument))
      fir_require(VECTOR_PUSH(&questions, *question));
  }
  return questions;
}

// flang passes a plain address on as it is, since that of an absent argument is null.
static void ask_before_calls(MlirOperation argument, MlirOperation kernel) {
  const Operations calls = fir_find(kernel, "fir.call");
  FOR_EACH (call, &calls) {
    for (intptr_t i = 0; i < mlirOperationGetNumOperands(*call); i++) {
      MlirValue passed = mlirOperationGetOperand(*call, i), variable = passed;
      while (fir_is(fir_definition(variable), "fir.convert"))
        variable = mlirOperationGetOperand(fir_definition(variable), 0);
      if (!is_same_variable(fir_definition(variable), argument)) continue;
      build_before(*call);
      MlirValue is_present = build("fir.is_present", "i1", OPERANDS(variable), "");
      MlirValue absent = build("fir.absent", fir_type_of(passed), NO_OPERANDS, "");
      mlirOperationSetOperand(*call, i, build_select(is_present, passed, absent));
    }
  }
}

static MlirValue build_presence(MlirOperation argument) {
  return build_is_present(mlirOperationGetResult(argument, 1));
}

// Returns the address at which the kernel finds `value`.
static MlirValue pass_to(MlirOperation target, MlirValue value) {
  MlirValue variable = build_variable(fir_type_of(value));
  build_store(value, variable);
  return entry_set(target, fir_group(target, TARGET_MAPS).count, item_build_value(variable));
}

// flang itself passes a DO CONCURRENT the values that it uses.
static void answer_from_host(MlirOperation argument, MlirOperation kernel) {
  ask_before_calls(argument, kernel);
  const Operations questions = questions_about(argument, kernel);
  if (!questions.count) return;
  bool is_target = fir_is(kernel, "omp.target");
  build_before(kernel);
  MlirValue flag = build_convert(build_presence(argument), "i32");
  if (is_target) flag = pass_to(kernel, flag);
  FOR_EACH (question, &questions) {
    build_before(*question);
    mlirValueReplaceAllUsesOfWith(mlirOperationGetResult(*question, 0),
                                  build_convert(is_target ? build_load(flag) : flag, "i1"));
    mlirOperationDestroy(*question);
  }
}

static bool is_step_to_item(MlirOperation operation) {
  static const char *const steps[] = {"omp.map.info", "omp.map.bounds",    "hlfir.designate",
                                      "fir.box_addr", "fir.coordinate_of", "fir.box_dims",
                                      "fir.load",     "fir.convert",       "arith.subi"};
  for (size_t i = 0; i < COUNT_OF(steps); i++)
    if (fir_is(operation, steps[i])) return true;
  return false;
}

// A private array's descriptor is stored in a variable, which the clause names.
static bool leads_to_private(MlirOperation user, MlirOperation kernel) {
  if (fir_is(user, "fir.embox")) {
    EACH_USE (use, mlirOperationGetResult(user, 0))
      if (leads_to_private(mlirOpOperandGetOwner(use), kernel)) return true;
  } else if (fir_is(user, "fir.store")) {
    EACH_USE (use, mlirOperationGetOperand(user, 1))
      if (mlirOperationEqual(mlirOpOperandGetOwner(use), kernel)) return true;
  }
  return false;
}

static bool leads_to(MlirOperation user, MlirOperation kernel) {
  if (mlirOperationEqual(user, kernel) || fir_is_inside(user, kernel) ||
      leads_to_private(user, kernel))
    return true;
  for (intptr_t i = 0; is_step_to_item(user) && i < mlirOperationGetNumResults(user); i++) {
    EACH_USE (use, mlirOperationGetResult(user, i))
      if (leads_to(mlirOpOperandGetOwner(use), kernel)) return true;
  }
  return false;
}

static void use_stand_in(MlirOperation declaration, MlirOperation argument, MlirOperation kernel) {
  // Only a private copy reads an array of explicit shape: see absent_items.c for the rest.
  bool (*needs_it)(MlirOperation, MlirOperation) =
      declaration_has_explicit_shape(declaration) ? leads_to_private : leads_to;
  MlirOperation safe = {0};
  for (intptr_t result = 0; result < mlirOperationGetNumResults(declaration); result++) {
    VECTOR(MlirOpOperand) uses = {0};
    EACH_USE (use, mlirOperationGetResult(declaration, result))
      if (needs_it(mlirOpOperandGetOwner(use), kernel)) fir_require(VECTOR_PUSH(&uses, use));
    if (uses.count && mlirOperationIsNull(safe)) {
      build_before(mlirOperationGetNextInBlock(declaration));
      safe = stand_in_declare(declaration, build_presence(argument));
    }
    FOR_EACH (use, &uses)
      mlirOperationSetOperand(mlirOpOperandGetOwner(*use), mlirOpOperandGetOperandNumber(*use),
                              mlirOperationGetResult(safe, result));
  }
}

// The procedure's own declaration comes before those of its constructs.
static MlirOperation first_declaration(MlirOperation declaration, const Operations *declarations) {
  FOR_EACH (each, declarations) {
    if (is_same_variable(*each, declaration)) return *each;
  }
  return declaration;
}

static void repair_kernel(MlirOperation kernel, const Operations *declarations) {
  FOR_EACH (declaration, declarations) {
    MlirOperation argument = first_declaration(*declaration, declarations);
    if (mlirOperationEqual(argument, *declaration)) answer_from_host(argument, kernel);
    if (fir_is_inside(*declaration, kernel))
      declaration_drop_optional(*declaration);
    else if (stand_in_is_possible(*declaration))
      use_stand_in(*declaration, argument, kernel);
  }
}

static void repair_kernels(MlirOperation function, const char *name, const Operations *optionals) {
  const Operations kernels = fir_find(function, name);
  FOR_EACH (kernel, &kernels) {
    if (mlirOperationIsNull(fir_enclosing(mlirOperationGetParentOperation(*kernel), "omp.target")))
      repair_kernel(*kernel, optionals);
  }
}

void repair_optional_arguments(MlirOperation module) {
  const Operations functions = fir_find(module, "func.func");
  FOR_EACH (function, &functions) {
    const Operations declarations = fir_find(*function, "hlfir.declare");
    Operations optionals = {0};
    FOR_EACH (declaration, &declarations) {
      if (fir_attribute_has(*declaration, "fortran_attrs", "optional"))
        fir_require(VECTOR_PUSH(&optionals, *declaration));
    }
    if (!optionals.count) continue;
    repair_kernels(*function, "omp.target", &optionals);
    if (getenv(FORTRAN_CONCURRENT_VARIABLE))
      repair_kernels(*function, "fir.do_concurrent", &optionals);
  }
}
