// Lets a DO CONCURRENT that becomes a kernel use a variable whose type has a component of another
// derived type. flang refuses that, though to map the variable it needs only the size. So while
// flang's passes run, the loop knows the variable under a type with nothing in it.
//
//   fir.do_concurrent.loop { hlfir.designate %carts ... }
// is meanwhile
//   %hidden = hlfir.declare (fir.convert %carts to an array of !fir.type<ferry.hidden.0>)
//   fir.do_concurrent.loop { hlfir.designate (fir.convert %hidden back) ... }
#include "flang/build.h"
#include "flang/concurrent/loops.h"
#include "wire/fortran_section.h"

#include <string.h>

#define COVER_PREFIX "!fir.type<ferry.hidden."

static Types hidden; // by the numbers of their covers

static const char *cover_numbered(size_t number) {
  return string_format(COVER_PREFIX "%zu{byte:i8}>", number);
}

static const char *replaced(const char *text, const char *old, const char *new) {
  const char *at = strstr(text, old);
  return at ? string_format("%.*s%s%s", (int)(at - text), text, new, at + strlen(old)) : text;
}

// A scalar with allocatable components is left for flang to map or refuse.
static const char *type_to_hide(MlirOperation declaration) {
  size_t rank;
  const char *type =
      fir_type_element(fir_type_behind(fir_type_of(mlirOperationGetResult(declaration, 0))), &rank);
  bool is_nested = fir_type_is(type, "type") && strstr(type + 1, "!fir.type<");
  return is_nested && (rank || !strstr(type, "!fir.heap<")) ? type : NULL;
}

static const char *covered(MlirValue value) {
  return replaced(fir_type_of(value), hidden.items[hidden.count - 1],
                  cover_numbered(hidden.count - 1));
}

static void hide(MlirOperation declaration, MlirOperation loop) {
  const char *type = type_to_hide(declaration);
  if (!type) return;
  fir_require(VECTOR_PUSH(&hidden, type));
  build_before(mlirOperationGetParentOperation(loop));
  MlirValue variable = mlirOperationGetOperand(declaration, 0);
  MlirOperation cover =
      build_clone(declaration, OPERANDS(build_convert(variable, covered(variable))));
  for (intptr_t i = 0; i < mlirOperationGetNumResults(cover); i++) {
    MlirValue old = mlirOperationGetResult(declaration, i), new = mlirOperationGetResult(cover, i);
    mlirValueSetType(new, fir_type(covered(old)));
    build_before(mlirBlockGetFirstOperation(fir_body(loop)));
    MlirValue uncovered = build_convert(new, fir_type_of(old));
    fir_replace_inside(old, uncovered, loop);
    if (!fir_is_used(uncovered)) mlirOperationDestroy(fir_definition(uncovered));
  }
}

void repair_hide_nested_types(MlirOperation module) {
  if (!getenv(FORTRAN_CONCURRENT_VARIABLE)) return;
  const Operations loops = fir_find(module, "fir.do_concurrent.loop");
  FOR_EACH (loop, &loops) {
    if (!mlirOperationIsNull(fir_enclosing(*loop, "fir.do_concurrent.loop"))) continue;
    const Operations users = fir_find(*loop, NULL);
    MlirOperation wrapper = mlirOperationGetParentOperation(*loop);
    FOR_EACH (user, &users) {
      for (intptr_t i = 0; i < mlirOperationGetNumOperands(*user); i++) {
        MlirOperation origin = fir_definition(mlirOperationGetOperand(*user, i));
        if (fir_is(origin, "hlfir.declare") && !fir_is_inside(origin, wrapper)) hide(origin, *loop);
      }
    }
  }
}

// NULL if the text has no cover.
static const char *uncovered(const char *type) {
  const char *cover = strstr(type, COVER_PREFIX);
  if (!cover) return NULL;
  size_t number = strtoul(cover + strlen(COVER_PREFIX), NULL, 10);
  return replaced(type, cover_numbered(number), hidden.items[number]);
}

static void uncover_value(MlirValue value) {
  const char *type = uncovered(fir_type_of(value));
  if (type) mlirValueSetType(value, fir_type(type));
}

static void uncover(MlirOperation operation) {
  static const char *const attributes[] = {"var_type", "in_type"};
  for (size_t i = 0; i < COUNT_OF(attributes); i++) {
    const char *type = uncovered(fir_attribute(operation, attributes[i]));
    if (type) fir_set_attribute(operation, attributes[i], type);
  }
  for (intptr_t i = 0; i < mlirOperationGetNumResults(operation); i++)
    uncover_value(mlirOperationGetResult(operation, i));
  if (!fir_is(operation, "omp.target")) return;
  for (intptr_t i = 0; i < mlirBlockGetNumArguments(fir_body(operation)); i++)
    uncover_value(mlirBlockGetArgument(fir_body(operation), i));
}

void repair_nested_types(MlirOperation module) {
  if (!hidden.count) return;
  const Operations all = fir_find(module, NULL);
  FOR_EACH (operation, &all) uncover(*operation);
  const Operations conversions = fir_find(module, "fir.convert");
  FOR_EACH (conversion, &conversions) {
    MlirValue from = mlirOperationGetOperand(*conversion, 0);
    MlirValue to = mlirOperationGetResult(*conversion, 0);
    if (!mlirTypeEqual(mlirValueGetType(from), mlirValueGetType(to))) continue;
    mlirValueReplaceAllUsesOfWith(to, from);
    mlirOperationDestroy(*conversion);
  }
}
