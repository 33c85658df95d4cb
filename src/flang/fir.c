#include "flang/fir.h"

#include "base/log.h"
#include "base/text.h"

#include <mlir-c/BuiltinAttributes.h>
#include <string.h>

enum { MOST_GROUPS = 16 };

static MlirContext context;

void fir_use_module(MlirOperation module) { context = mlirOperationGetContext(module); }

void fir_require(Error *error) {
  if (!error) return;
  log_error("error", error, NULL);
  exit(EXIT_FAILURE);
}

_Noreturn void fir_refuse(MlirOperation at, Error *error) {
  FirPlace place = fir_place(at);
  log_error("error", error_wrap(error, "%s:%u", place.file, place.line), NULL);
  exit(EXIT_FAILURE);
}

static MlirStringRef reference_to(const char *text) { return mlirStringRefCreateFromCString(text); }
static const char *copy_of(MlirStringRef text) {
  return string_format("%.*s", (int)text.length, text.data);
}

// Reading

bool operations_contain(const Operations *operations, MlirOperation operation) {
  FOR_EACH (each, operations) {
    if (mlirOperationEqual(*each, operation)) return true;
  }
  return false;
}

bool fir_is(MlirOperation operation, const char *name) {
  return !mlirOperationIsNull(operation) &&
         mlirStringRefEqual(mlirIdentifierStr(mlirOperationGetName(operation)), reference_to(name));
}

typedef struct {
  MlirOperation root;
  const char *name;
  Operations found;
} Search;

static MlirWalkResult consider(MlirOperation operation, void *data) {
  Search *search = data;
  if (!mlirOperationEqual(operation, search->root) &&
      (!search->name || fir_is(operation, search->name)))
    fir_require(VECTOR_PUSH(&search->found, operation));
  return MlirWalkResultAdvance;
}

Operations fir_find(MlirOperation root, const char *name) {
  Search search = {root, name};
  mlirOperationWalk(root, consider, &search, MlirWalkPreOrder);
  return search.found;
}

MlirOperation fir_enclosing(MlirOperation operation, const char *name) {
  do operation = mlirOperationGetParentOperation(operation);
  while (!mlirOperationIsNull(operation) && !fir_is(operation, name));
  return operation;
}

bool fir_is_inside(MlirOperation operation, MlirOperation outer) {
  while (!mlirOperationIsNull(operation = mlirOperationGetParentOperation(operation)))
    if (mlirOperationEqual(operation, outer)) return true;
  return false;
}

MlirOperation fir_holder_in(MlirBlock block, MlirOperation operation) {
  while (!mlirOperationIsNull(operation) &&
         !mlirBlockEqual(mlirOperationGetBlock(operation), block))
    operation = mlirOperationGetParentOperation(operation);
  return operation;
}

bool fir_comes_before(MlirOperation first, MlirOperation second) {
  MlirOperation around = first;
  while (!fir_is_inside(second, around)) around = mlirOperationGetParentOperation(around);
  Operations all = fir_find(around, NULL);
  const MlirOperation *at = all.items;
  while (!mlirOperationEqual(*at, first) && !mlirOperationEqual(*at, second)) at++;
  bool is_before = !mlirOperationEqual(*at, second);
  VECTOR_FREE(&all);
  return is_before;
}

MlirOperation fir_symbol(MlirOperation module, MlirStringRef name) {
  MlirSymbolTable table = mlirSymbolTableCreate(module);
  MlirOperation found = mlirSymbolTableLookup(table, name);
  mlirSymbolTableDestroy(table);
  return found;
}

MlirOperation fir_global_of(MlirOperation module, MlirValue address) {
  MlirOperation origin = fir_definition(address);
  while (fir_is(origin, "hlfir.declare") || fir_is(origin, "fir.convert") ||
         fir_is(origin, "fir.coordinate_of"))
    origin = fir_definition(mlirOperationGetOperand(origin, 0));
  if (!fir_is(origin, "fir.address_of")) return (MlirOperation){0};
  return fir_symbol(module, reference_to(fir_attribute(origin, "symbol") + strlen("@")));
}

bool fir_is_defined_here(MlirOperation global) {
  return !mlirBlockIsNull(fir_body(global)) || *fir_attribute(global, "initVal");
}

Operations fir_symbols_in(MlirOperation module, MlirOperation construct, const char *clause) {
  Operations symbols = {0};
  MlirAttribute names =
      mlirOperationGetAttributeByName(construct, mlirStringRefCreateFromCString(clause));
  for (intptr_t i = 0; !mlirAttributeIsNull(names) && i < mlirArrayAttrGetNumElements(names); i++) {
    MlirStringRef name = mlirFlatSymbolRefAttrGetValue(mlirArrayAttrGetElement(names, i));
    fir_require(VECTOR_PUSH(&symbols, fir_symbol(module, name)));
  }
  return symbols;
}

MlirOperation fir_definition(MlirValue value) {
  return mlirValueIsAOpResult(value) ? mlirOpResultGetOwner(value) : (MlirOperation){0};
}

MlirBlock fir_body(MlirOperation operation) {
  return mlirRegionGetFirstBlock(mlirOperationGetRegion(operation, 0));
}

static MlirAttribute attribute_of(MlirOperation operation, const char *name) {
  return mlirOperationGetAttributeByName(operation, reference_to(name));
}

MlirOperation fir_callee(MlirOperation call) {
  MlirAttribute callee = attribute_of(call, "callee");
  if (mlirAttributeIsNull(callee)) return (MlirOperation){0};
  return fir_symbol(fir_enclosing(call, "builtin.module"),
                    mlirSymbolRefAttrGetLeafReference(callee));
}

MlirOperation fir_named(const Operations *symbols, const char *name) {
  FOR_EACH (symbol, symbols) {
    if (mlirStringRefEqual(mlirStringAttrGetValue(attribute_of(*symbol, "sym_name")),
                           reference_to(name)))
      return *symbol;
  }
  return (MlirOperation){0};
}

bool fir_is_used(MlirValue value) { return !mlirOpOperandIsNull(mlirValueGetFirstUse(value)); }

typedef VECTOR(char) Characters;

// Keeps the text terminated.
static void append(MlirStringRef part, void *data) {
  Characters *text = data;
  fir_require(VECTOR_RESERVE(text, part.length + 1));
  for (size_t i = 0; i < part.length; i++) (void)VECTOR_PUT(text, part.data[i]);
  (void)VECTOR_PUT(text, '\0');
  text->count--;
}

const char *fir_type_text(MlirType type) {
  Characters text = {0};
  mlirTypePrint(type, append, &text);
  return text.items;
}

const char *fir_type_of(MlirValue value) { return fir_type_text(mlirValueGetType(value)); }

bool fir_type_is(const char *type, const char *kind) {
  return text_starts_with(type, text_format("!fir.%s<", kind).chars);
}

// The comma or the brace after a component's type. A procedure's has an arrow.
static const char *end_of_component(const char *at) {
  for (int depth = 0; depth || !strchr(",}", *at); at++) {
    if (strchr("<({", *at)) depth++;
    if (strchr(">)}", *at) && at[-1] != '-') depth--;
  }
  return at;
}

// The text is "!fir.type<_QMmTgrid{n:i32,x:f32}>".
Types fir_type_components(const char *type) {
  Types components = {0};
  for (const char *at = strchr(type, '{'); at && *at != '}';) {
    const char *start = strchr(at, ':') + 1;
    at = end_of_component(start);
    fir_require(VECTOR_PUSH(&components, string_format("%.*s", (int)(at - start), start)));
  }
  return components;
}

bool fir_type_is_descriptor(const char *type) {
  return fir_type_is(type, "box") || fir_type_is(type, "class");
}

bool fir_type_is_scalar(const char *type) {
  return text_starts_with(type, "complex<") || fir_type_is(type, "logical") ||
         (*type && strchr("iuf", *type));
}

const char *fir_type_inside(const char *type) {
  const char *start = strchr(type, '<');
  if (!start) return "";
  const char *end = text_ends_with(type, ", volatile>") ? strrchr(type, ',') : strrchr(type, '>');
  return string_format("%.*s", (int)(end - start - 1), start + 1);
}

const char *fir_type_behind(const char *type) {
  while (fir_type_is_descriptor(type) || fir_type_is(type, "ref") || fir_type_is(type, "heap") ||
         fir_type_is(type, "ptr"))
    type = fir_type_inside(type);
  return type;
}

const char *fir_type_element(const char *type, size_t *rank) {
  *rank = 0;
  if (!fir_type_is(type, "array")) return type;
  const char *element = fir_type_inside(type);
  for (size_t length; (length = strspn(element, "?0123456789")); element += length + 1) ++*rank;
  return element;
}

const char *fir_attribute(MlirOperation operation, const char *name) {
  MlirAttribute attribute = attribute_of(operation, name);
  if (mlirAttributeIsNull(attribute)) return "";
  if (mlirAttributeIsAString(attribute)) return copy_of(mlirStringAttrGetValue(attribute));
  Characters text = {0};
  mlirAttributePrint(attribute, append, &text);
  return text.items;
}

bool fir_attribute_has(MlirOperation operation, const char *name, const char *word) {
  static const char separators[] = " |,<>()";
  for (const char *at = fir_attribute(operation, name); *(at += strspn(at, separators));) {
    size_t length = strcspn(at, separators);
    if (length == strlen(word) && strncmp(at, word, length) == 0) return true;
    at += length;
  }
  return false;
}

Operands fir_group(MlirOperation operation, unsigned group) {
  MlirAttribute sizes = attribute_of(operation, "operandSegmentSizes");
  intptr_t first = 0;
  for (unsigned before = 0; before < group; before++)
    first += mlirDenseI32ArrayGetElement(sizes, before);
  Operands operands = {0};
  for (int32_t i = 0; i < mlirDenseI32ArrayGetElement(sizes, group); i++)
    fir_require(VECTOR_PUSH(&operands, mlirOperationGetOperand(operation, first + i)));
  return operands;
}

// A line of an included file is fused with the lines that include it, and comes first.
static FirPlace place_of(MlirLocation location) {
  if (mlirLocationIsAName(location)) return place_of(mlirLocationNameGetChildLoc(location));
  if (mlirLocationIsAFused(location)) {
    MlirLocation parts[mlirLocationFusedGetNumLocations(location) + 1];
    parts[0] = mlirLocationUnknownGet(context);
    mlirLocationFusedGetLocations(location, parts);
    return place_of(parts[0]);
  }
  if (!mlirLocationIsAFileLineColRange(location)) return (FirPlace){"unknown"};
  return (FirPlace){copy_of(mlirIdentifierStr(mlirLocationFileLineColRangeGetFilename(location))),
                    (unsigned)mlirLocationFileLineColRangeGetStartLine(location),
                    (unsigned)mlirLocationFileLineColRangeGetStartColumn(location)};
}

FirPlace fir_place(MlirOperation operation) {
  return place_of(mlirOperationGetLocation(operation));
}

const char *fir_encode_place(MlirOperation operation, const char *name) {
  const FirPlace place = fir_place(operation);
  return string_format(";%s;%s;%u;%u;;", place.file, name, place.line, place.column);
}

// Changing

MlirType fir_type(const char *text) { return mlirTypeParseGet(context, reference_to(text)); }

void fir_set_attribute(MlirOperation operation, const char *name, const char *text) {
  mlirOperationSetAttributeByName(operation, reference_to(name),
                                  mlirAttributeParseGet(context, reference_to(text)));
}

void fir_set_string(MlirOperation operation, const char *name, const char *string) {
  mlirOperationSetAttributeByName(operation, reference_to(name),
                                  mlirStringAttrGet(context, reference_to(string)));
}

void fir_remove_attribute(MlirOperation operation, const char *name) {
  mlirOperationRemoveAttributeByName(operation, mlirStringRefCreateFromCString(name));
}

void fir_declare_target(MlirOperation function) {
  fir_set_attribute(
      function, "omp.declare_target",
      "#omp.declaretarget<device_type = (any), capture_clause = (to), automap = false>");
}

void fir_add_operand(MlirOperation operation, MlirValue value) {
  intptr_t count = mlirOperationGetNumOperands(operation);
  MlirValue all[count + 1];
  for (intptr_t i = 0; i < count; i++) all[i] = mlirOperationGetOperand(operation, i);
  all[count] = value;
  mlirOperationSetOperands(operation, count + 1, all);
}

MlirValue fir_add_parameter(MlirOperation function, MlirType type) {
  MlirBlock body = fir_body(function);
  MlirValue added = mlirBlockAddArgument(body, type, mlirOperationGetLocation(function));
  const char *types = "";
  for (intptr_t i = 0; i < mlirBlockGetNumArguments(body); i++)
    types =
        string_format("%s%s%s", types, i ? ", " : "", fir_type_of(mlirBlockGetArgument(body, i)));
  const char *results = strstr(fir_attribute(function, "function_type"), ") -> ");
  for (const char *later; (later = strstr(results + 1, ") -> "));) results = later;
  fir_set_attribute(function, "function_type", string_format("(%s%s", types, results));
  const char *list = fir_attribute(function, "arg_attrs");
  if (*list)
    fir_set_attribute(function, "arg_attrs",
                      string_format("%.*s, {}]", (int)strlen(list) - 1, list));
  return added;
}

void fir_set_group(MlirOperation operation, unsigned group, Operands operands) {
  intptr_t count = mlirDenseArrayGetNumElements(attribute_of(operation, "operandSegmentSizes"));
  int32_t sizes[MOST_GROUPS];
  Operands all = {0};
  for (unsigned each = 0; each < count; each++) {
    const Operands part = each == group ? operands : fir_group(operation, each);
    sizes[each] = (int32_t)part.count;
    FOR_EACH (value, &part) fir_require(VECTOR_PUSH(&all, *value));
  }
  mlirOperationSetOperands(operation, (intptr_t)all.count, all.items);
  mlirOperationSetAttributeByName(operation, reference_to("operandSegmentSizes"),
                                  mlirDenseI32ArrayGet(context, count, sizes));
  VECTOR_FREE(&all);
}

void fir_add_to_group(MlirOperation operation, unsigned group, MlirValue value) {
  Operands operands = fir_group(operation, group);
  fir_require(VECTOR_PUSH(&operands, value));
  fir_set_group(operation, group, operands);
}

void fir_replace_inside(MlirValue old, MlirValue new, MlirOperation scope) {
  for (MlirOpOperand use = mlirValueGetFirstUse(old); !mlirOpOperandIsNull(use);) {
    MlirOperation user = mlirOpOperandGetOwner(use);
    unsigned operand = mlirOpOperandGetOperandNumber(use);
    use = mlirOpOperandGetNextUse(use);
    if (fir_is_inside(user, scope)) mlirOperationSetOperand(user, operand, new);
  }
}

void fir_redirect_inside(MlirOperation old, MlirOperation new, MlirOperation scope) {
  for (intptr_t i = 0; i < mlirOperationGetNumResults(old); i++)
    fir_replace_inside(mlirOperationGetResult(old, i), mlirOperationGetResult(new, i), scope);
}
