#include "flang/optional/stand_ins.h"

#include "base/text.h"
#include "flang/build.h"

#include <string.h>

enum { DECLARED_SHAPE = 1, DECLARED_LENGTHS, DECLARED_SCOPE };

static bool is_text_of_unknown_length(const char *type) {
  return fir_type_is(type, "char") && strchr(type, '?');
}

// An assumed-rank array's stand-in describes a scalar.
static const char *without_rank(const char *type) {
  const char *array = strstr(type, ANY_RANK);
  const char *rest = array + strlen(ANY_RANK);
  return string_format("%.*s%.*s", (int)(array - type), type, (int)strlen(rest) - 1, rest);
}

static MlirValue build_empty_descriptor(const char *type) {
  if (strstr(type, ANY_RANK))
    return build_convert(build_empty_descriptor(without_rank(type)), type);
  const char *data = fir_type_inside(type);
  if (!fir_type_is(data, "heap") && !fir_type_is(data, "ptr"))
    data = string_format("!fir.ref<%s>", data);
  Operands operands = {0}, extents = {0};
  fir_require(VECTOR_PUSH(&operands, build("fir.zero_bits", data, NO_OPERANDS, "")));
  MlirValue zero = build_constant(0, "index");
  size_t rank;
  bool has_length = is_text_of_unknown_length(fir_type_element(fir_type_inside(data), &rank));
  while (extents.count < rank) fir_require(VECTOR_PUSH(&extents, zero));
  if (rank) {
    MlirValue shape = build("fir.shape", string_format("!fir.shape<%zu>", rank), extents, "");
    fir_require(VECTOR_PUSH(&operands, shape));
  }
  if (has_length) fir_require(VECTOR_PUSH(&operands, zero));
  return build(
      "fir.embox", type, operands,
      string_format("operandSegmentSizes = array<i32: 1, %d, 0, %d, 0>", rank > 0, has_length));
}

// The zeros leave its allocatable components unallocated.
static void clear_unless(MlirValue is_present, MlirValue variable, const char *type) {
  MlirValue size = build_select(is_present, build_constant(0, "index"), build_size_of(type));
  build("llvm.intr.memset", NULL,
        OPERANDS(build_convert(variable, "!llvm.ptr"), build_constant(0, "i8"),
                 build_convert(size, "i64")),
        "isVolatile = false");
}

static MlirValue build_stand_in(const char *type, MlirValue is_present) {
  if (fir_type_is_descriptor(type)) return build_empty_descriptor(type);
  const char *held = fir_type_inside(type);
  MlirValue variable = build_variable(held);
  if (fir_type_is_descriptor(held))
    build_store(build_empty_descriptor(held), variable);
  else
    clear_unless(is_present, variable, held);
  return text_ends_with(type, ", volatile>")
             ? build("fir.volatile_cast", type, OPERANDS(variable), "")
             : variable;
}

// It takes no room if the argument is there. A fir.shape_shift has a lower bound before each
// extent.
static MlirValue build_array(MlirOperation declaration, const char *type, MlirValue is_present) {
  MlirOperation shape = fir_definition(fir_group(declaration, DECLARED_SHAPE).items[0]);
  intptr_t step = fir_is(shape, "fir.shape_shift") ? 2 : 1;
  MlirValue count =
      build_select(is_present, build_constant(0, "index"), build_constant(1, "index"));
  for (intptr_t i = step - 1; i < mlirOperationGetNumOperands(shape); i += step)
    count = build_binary("arith.muli", count,
                         build_convert(mlirOperationGetOperand(shape, i), "index"));
  size_t rank;
  const char *row =
      string_format("!fir.array<?x%s>", fir_type_element(fir_type_inside(type), &rank));
  return build_convert(
      build("fir.alloca", string_format("!fir.ref<%s>", row), OPERANDS(count),
            string_format("in_type = %s, operandSegmentSizes = array<i32: 0, 1>", row)),
      type);
}

bool declaration_has_explicit_shape(MlirOperation declaration) {
  const char *type = fir_type_of(mlirOperationGetOperand(declaration, 0));
  return !fir_type_is_descriptor(type) && fir_type_is(fir_type_inside(type), "array");
}

bool stand_in_is_possible(MlirOperation declaration) {
  const char *type = fir_type_of(mlirOperationGetOperand(declaration, 0));
  return !declaration_has_explicit_shape(declaration) || !strstr(type, ",?>");
}

// The text is "#fir.var_attrs<allocatable, optional>".
void declaration_drop_optional(MlirOperation declaration) {
  char *rest = string_format("%s", fir_type_inside(fir_attribute(declaration, "fortran_attrs")));
  const char *kept = "None";
  for (const char *each; (each = strsep(&rest, ", "));)
    if (*each && strcmp(each, "optional") != 0) kept = string_format("%s, %s", kept, each);
  fir_set_attribute(declaration, "fortran_attrs", string_format("#fir.var_attrs<%s>", kept));
}

MlirOperation stand_in_declare(MlirOperation declaration, MlirValue is_present) {
  MlirValue storage = mlirOperationGetOperand(declaration, 0);
  MlirOperation cast = fir_definition(storage);
  if (fir_is(cast, "fir.volatile_cast")) storage = mlirOperationGetOperand(cast, 0);
  const char *type = fir_type_of(storage);
  Operands lengths = fir_group(declaration, DECLARED_LENGTHS);
  if (fir_type_is(type, "ref") && is_text_of_unknown_length(fir_type_inside(type)))
    lengths.items[0] = build_select(is_present, lengths.items[0],
                                    build_constant(0, fir_type_of(lengths.items[0])));
  else if (declaration_has_explicit_shape(declaration))
    storage = build_select(is_present, storage, build_array(declaration, type, is_present));
  else
    storage = build_select(is_present, storage, build_stand_in(type, is_present));
  if (fir_is(cast, "fir.volatile_cast"))
    storage = mlirOperationGetResult(build_clone(cast, OPERANDS(storage)), 0);
  MlirOperation safe = build_clone(declaration, OPERANDS(storage));
  fir_set_group(safe, DECLARED_LENGTHS, lengths);
  fir_set_group(safe, DECLARED_SCOPE, NO_OPERANDS);
  fir_remove_attribute(safe, "dummy_arg_no");
  declaration_drop_optional(safe);
  return safe;
}
