#include "flang/build.h"

#include <inttypes.h>
#include <mlir-c/BuiltinAttributes.h>
#include <string.h>

static MlirOperation place;

void build_before(MlirOperation operation) { place = operation; }

static MlirOperation insert(MlirOperation operation) {
  mlirBlockInsertOwnedOperationBefore(mlirOperationGetBlock(place), place, operation);
  return operation;
}

static void add_attributes(MlirOperationState *state, const char *text) {
  MlirAttribute all = mlirAttributeParseGet(
      mlirOperationGetContext(place), mlirStringRefCreateFromCString(string_format("{%s}", text)));
  for (intptr_t i = 0; i < mlirDictionaryAttrGetNumElements(all); i++) {
    MlirNamedAttribute attribute = mlirDictionaryAttrGetElement(all, i);
    mlirOperationStateAddAttributes(state, 1, &attribute);
  }
}

static MlirOperationState describe(const char *name, const char *attributes) {
  MlirOperationState state =
      mlirOperationStateGet(mlirStringRefCreateFromCString(name), mlirOperationGetLocation(place));
  add_attributes(&state, attributes);
  return state;
}

MlirValue build(const char *name, const char *result, Operands operands, const char *attributes) {
  MlirOperationState state = describe(name, attributes);
  mlirOperationStateAddOperands(&state, (intptr_t)operands.count, operands.items);
  if (result) mlirOperationStateAddResults(&state, 1, (MlirType[]){fir_type(result)});
  MlirOperation operation = mlirOperationCreate(&state);
  insert(operation);
  return result ? mlirOperationGetResult(operation, 0) : (MlirValue){0};
}

MlirOperation build_clone(MlirOperation operation, Operands operands) {
  MlirOperation copy = mlirOperationClone(operation);
  for (size_t i = 0; i < operands.count; i++)
    mlirOperationSetOperand(copy, (intptr_t)i, operands.items[i]);
  insert(copy);
  return copy;
}

MlirOperation build_clone_with_operands(MlirOperation operation) {
  Operands operands = {0};
  for (intptr_t i = 0; i < mlirOperationGetNumOperands(operation); i++) {
    MlirOperation copy =
        build_clone_with_operands(fir_definition(mlirOperationGetOperand(operation, i)));
    fir_require(VECTOR_PUSH(&operands, mlirOperationGetResult(copy, 0)));
  }
  return build_clone(operation, operands);
}

MlirOperation build_private_copy(MlirOperation function, const char *name) {
  build_before(function);
  MlirOperation copy = build_clone(function, NO_OPERANDS);
  fir_set_string(copy, "sym_name", name);
  fir_set_string(copy, "sym_visibility", "private");
  fir_set_attribute(copy, "llvm.linkage", "#llvm.linkage<internal>");
  return copy;
}

MlirOperation build_holder(const char *name, Operands operands, const char *attributes) {
  MlirOperationState state = describe(name, attributes);
  mlirOperationStateAddOperands(&state, (intptr_t)operands.count, operands.items);
  mlirOperationStateAddOwnedRegions(&state, 1, (MlirRegion[]){mlirRegionCreate()});
  return insert(mlirOperationCreate(&state));
}

// A region of one block, which only ends.
static MlirRegion new_branch(bool has_counter) {
  MlirOperationState end = describe("fir.result", "");
  MlirBlock body = mlirBlockCreate(has_counter, (MlirType[]){fir_type("index")}, &end.location);
  mlirBlockAppendOwnedOperation(body, mlirOperationCreate(&end));
  MlirRegion region = mlirRegionCreate();
  mlirRegionAppendOwnedBlock(region, body);
  return region;
}

BuiltChoice build_if(MlirValue condition) {
  const MlirRegion branches[] = {new_branch(false), new_branch(false)};
  const BuiltChoice choice = {mlirBlockGetTerminator(mlirRegionGetFirstBlock(branches[0])),
                              mlirBlockGetTerminator(mlirRegionGetFirstBlock(branches[1]))};
  MlirOperationState state = describe("fir.if", "");
  mlirOperationStateAddOperands(&state, 1, &condition);
  mlirOperationStateAddOwnedRegions(&state, 2, branches);
  insert(mlirOperationCreate(&state));
  return choice;
}

MlirBlock build_loop(MlirValue lower, MlirValue upper, MlirValue step) {
  MlirRegion region = new_branch(true);
  MlirOperationState loop =
      describe("fir.do_loop", "unordered, operandSegmentSizes = array<i32: 1, 1, 1, 0, 0>");
  mlirOperationStateAddOperands(&loop, 3, (MlirValue[]){lower, upper, step});
  mlirOperationStateAddOwnedRegions(&loop, 1, &region);
  return fir_body(insert(mlirOperationCreate(&loop)));
}

MlirValue build_constant(int64_t number, const char *type) {
  return build("arith.constant", type, NO_OPERANDS,
               string_format("value = %" PRId64 " : %s", number, type));
}

MlirValue build_convert(MlirValue value, const char *type) {
  return build("fir.convert", type, OPERANDS(value), "");
}

MlirValue build_select(MlirValue condition, MlirValue if_so, MlirValue if_not) {
  return build("arith.select", fir_type_of(if_so), OPERANDS(condition, if_so, if_not), "");
}

MlirValue build_binary(const char *name, MlirValue left, MlirValue right) {
  return build(name, fir_type_of(left), OPERANDS(left, right), "");
}

MlirValue build_is_present(MlirValue variable) {
  return build("fir.is_present", "i1", OPERANDS(variable), "");
}

BuiltDimension build_dimension(MlirValue descriptor, size_t dimension) {
  MlirValue number = build_constant((int64_t)dimension, "index");
  MlirType index = mlirValueGetType(number);
  MlirOperationState state = describe("fir.box_dims", "");
  mlirOperationStateAddOperands(&state, 2, (MlirValue[]){descriptor, number});
  mlirOperationStateAddResults(&state, 3, (MlirType[]){index, index, index});
  MlirOperation inquiry = insert(mlirOperationCreate(&state));
  return (BuiltDimension){mlirOperationGetResult(inquiry, 0), mlirOperationGetResult(inquiry, 1)};
}

MlirValue build_variable(const char *type) {
  return build("fir.alloca", string_format("!fir.ref<%s>", type), NO_OPERANDS,
               string_format("in_type = %s, operandSegmentSizes = array<i32: 0, 0>", type));
}

// The offset of what follows the variable in a tuple.
MlirValue build_size_of(const char *type) {
  const char *tuple = string_format("!fir.ref<tuple<%s, i8>>", type);
  MlirValue start = build("fir.zero_bits", tuple, NO_OPERANDS, "");
  MlirValue end = build("fir.coordinate_of", POINTER, OPERANDS(start, build_constant(1, "i32")),
                        string_format("baseType = %s", tuple));
  return build_convert(end, "index");
}

MlirValue build_declaration(MlirValue address, const char *symbol, const char *attribute) {
  MlirOperationState state = describe(
      "hlfir.declare", string_format("uniq_name = \"%s\", fortran_attrs = #fir.var_attrs<%s>, "
                                     "operandSegmentSizes = array<i32: 1, 0, 0, 0, 0>",
                                     symbol, attribute));
  MlirType type = mlirValueGetType(address);
  mlirOperationStateAddOperands(&state, 1, &address);
  mlirOperationStateAddResults(&state, 2, (MlirType[]){type, type});
  return mlirOperationGetResult(insert(mlirOperationCreate(&state)), 0);
}

MlirValue build_component(MlirValue address, size_t index, const char *type) {
  return build(
      "fir.coordinate_of", string_format("!fir.ref<%s>", type), OPERANDS(address),
      string_format("baseType = %s, field_indices = array<i32: %zu>", fir_type_of(address), index));
}

MlirValue build_load(MlirValue address) {
  return build("fir.load", fir_type_inside(fir_type_of(address)), OPERANDS(address), "");
}

void build_store(MlirValue value, MlirValue address) {
  build("fir.store", NULL, OPERANDS(value, address), "");
}

MlirValue build_copy_of(MlirValue address) {
  const char *type = fir_type_inside(fir_type_of(address));
  MlirValue copy = build_variable(type);
  if (fir_type_is(type, "array") || fir_type_is(type, "char") || fir_type_is(type, "type"))
    build("fir.copy", NULL, OPERANDS(address, copy), "no_overlap");
  else
    build_store(build_load(address), copy);
  return copy;
}

MlirValue build_index_at(MlirValue indices, size_t index) {
  static const char type[] = "!fir.ref<!fir.array<?xindex>>";
  return build("fir.coordinate_of", "!fir.ref<index>",
               OPERANDS(build_convert(indices, type), build_constant((int64_t)index, "index")),
               string_format("baseType = %s", type));
}

MlirValue build_indices(size_t unset, Operands values) {
  MlirValue array = build_variable(string_format("!fir.array<%zuxindex>", unset + values.count));
  for (size_t i = 0; i < values.count; i++)
    build_store(build_convert(values.items[i], "index"), build_index_at(array, unset + i));
  return build_convert(array, POINTER);
}

// A function or a global, with an empty body.
static MlirOperation add_symbol(const char *kind, const char *name, const char *attributes) {
  MlirOperationState state =
      describe(kind, string_format("sym_name = \"%s\", %s", name, attributes));
  mlirOperationStateAddOwnedRegions(&state, 1, (MlirRegion[]){mlirRegionCreate()});
  MlirOperation symbol = mlirOperationCreate(&state);
  mlirBlockAppendOwnedOperation(fir_body(fir_enclosing(place, "builtin.module")), symbol);
  return symbol;
}

MlirValue build_address_of(const char *global) {
  MlirValue address = build("llvm.mlir.addressof", "!llvm.ptr", NO_OPERANDS,
                            string_format("global_name = @\"%s\"", global));
  return build_convert(address, POINTER);
}

void build_bytes(const char *name, const char *bytes, size_t size) {
  MlirOperation global = add_symbol("llvm.mlir.global", name,
                                    string_format("global_type = !llvm.array<%zu x i8>, constant, "
                                                  "linkage = #llvm.linkage<private>",
                                                  size));
  mlirOperationSetAttributeByName(
      global, mlirStringRefCreateFromCString("value"),
      mlirStringAttrGet(mlirOperationGetContext(place), mlirStringRefCreate(bytes, size)));
}

MlirValue build_string(const char *text) {
  static unsigned count;
  const char *name = string_format("ferry.text.%u", count++);
  build_bytes(name, text, strlen(text) + 1);
  return build_address_of(name);
}

static MlirOperation symbol_named(const char *name) {
  return fir_symbol(fir_enclosing(place, "builtin.module"), mlirStringRefCreateFromCString(name));
}

MlirOperation build_define(const char *name, const char *text) {
  MlirOperation symbol = symbol_named(name);
  if (!mlirOperationIsNull(symbol)) return symbol;
  symbol =
      mlirOperationCreateParse(mlirOperationGetContext(place), mlirStringRefCreateFromCString(text),
                               mlirStringRefCreateFromCString(name));
  mlirBlockAppendOwnedOperation(fir_body(fir_enclosing(place, "builtin.module")), symbol);
  return symbol;
}

MlirValue build_flag(void) {
  static unsigned count;
  const char *name = string_format("ferry.flag.%u", count++);
  build_define(name, string_format("llvm.mlir.global internal @%s(0 : i8) : i8", name));
  return build_address_of(name);
}

static void declare(const char *function, const char *result, Operands arguments) {
  const char *types = "";
  FOR_EACH (argument, &arguments)
    types = string_format("%s%s%s", types, *types ? ", " : "", fir_type_of(*argument));
  add_symbol("func.func", function,
             string_format("sym_visibility = \"private\", function_type = (%s) -> (%s)", types,
                           result ? result : ""));
}

MlirValue build_call(const char *function, const char *result, Operands arguments) {
  if (mlirOperationIsNull(symbol_named(function))) declare(function, result, arguments);
  return build("fir.call", result, arguments, string_format("callee = @%s", function));
}
