#include "flang/allocations/probes.h"

#include "base/text.h"
#include "flang/allocations/sites.h"
#include "flang/build.h"

#include <string.h>

static bool is_descriptor_address(const char *type) {
  return fir_type_is(type, "ref") && fir_type_is_descriptor(fir_type_inside(type));
}

static bool is_flat(const char *type) {
  if (type_is_allocatable(type) || fir_type_is(type, "array"))
    return !type_holds_allocatables(type);
  const Types components = fir_type_is(type, "type") ? fir_type_components(type) : (Types){0};
  FOR_EACH (component, &components) {
    if (!is_flat(*component)) return false;
  }
  return true;
}

bool probe_sees_all(const char *type) {
  return is_flat(is_descriptor_address(type) ? fir_type_inside(type) : fir_type_behind(type));
}

static MlirValue sum_at(MlirValue object, MlirValue address) {
  const char *type = fir_type_inside(fir_type_of(address));
  if (type_is_allocatable(type))
    return build_call("__ferry_fortran_watch_allocation", "i64",
                      OPERANDS(object, build_convert(address, POINTER)));
  MlirValue sum = build_constant(0, "i64");
  const Types components = fir_type_is(type, "type") ? fir_type_components(type) : (Types){0};
  for (size_t i = 0; i < components.count; i++) {
    if (!type_mentions_allocatables(components.items[i])) continue;
    MlirValue part = build_component(address, i, components.items[i]);
    sum = build_binary("arith.addi", sum, sum_at(object, part));
  }
  return sum;
}

static MlirValue untyped(MlirValue descriptor) {
  return build_convert(descriptor, "!fir.box<none>");
}

// An absent argument has no descriptor to take the address from.
static MlirValue address_in(MlirValue descriptor) {
  const char *type = string_format("!fir.ref<%s>", fir_type_behind(fir_type_of(descriptor)));
  return build_convert(
      build_call("__ferry_fortran_watch_described", POINTER, OPERANDS(untyped(descriptor))), type);
}

MlirValue probe_own_allocations(MlirValue object) {
  if (fir_type_is_descriptor(fir_type_of(object))) object = address_in(object);
  const char *type = string_format("!fir.ref<%s>", fir_type_inside(fir_type_of(object)));
  return sum_at(build_convert(object, POINTER), build_convert(object, type));
}

// That of "!fir.array<2x3xf32>", whose extents must be constants.
static MlirValue build_shape(const char *type, size_t rank) {
  Operands extents = {0};
  for (const char *at = fir_type_inside(type); extents.count < rank; at = strchr(at, 'x') + 1)
    fir_require(VECTOR_PUSH(&extents, build_constant(strtoll(at, NULL, 10), "index")));
  return build("fir.shape", string_format("!fir.shape<%zu>", rank), extents, "");
}

// A descriptor. Null for a value, and for an address whose type does not tell the size.
static MlirValue describe(MlirValue object) {
  const char *type = fir_type_of(object), *data = fir_type_behind(type);
  if (is_descriptor_address(type)) return build_load(object);
  if (fir_type_is_descriptor(type)) return object;
  size_t rank;
  fir_type_element(data, &rank);
  bool has_unknown_size = strcspn(data, "?") < strcspn(data, "{");
  if (strcmp(type, data) == 0 || has_unknown_size) return (MlirValue){0};
  const Operands parts = OPERANDS(object, rank ? build_shape(data, rank) : object);
  return build("fir.embox", string_format("!fir.box<%s>", data),
               (Operands){parts.items, rank ? 2 : 1},
               string_format("operandSegmentSizes = array<i32: 1, %d, 0, 0, 0>", !!rank));
}

MlirValue probe_all_allocations(MlirValue object) {
  MlirValue descriptor = probe_sees_all(fir_type_of(object)) ? (MlirValue){0} : describe(object);
  if (mlirValueIsNull(descriptor)) return probe_own_allocations(object);
  MlirValue sum =
      build_call("__ferry_fortran_watch_allocations_in", "i64", OPERANDS(untyped(descriptor)));
  if (!is_descriptor_address(fir_type_of(object))) return sum;
  return build_binary("arith.addi", sum, probe_own_allocations(object));
}

static MlirValue build_differs(MlirValue left, MlirValue right) {
  return build("arith.cmpi", "i1", OPERANDS(left, right), "predicate = 1 : i64");
}

static size_t rank_of(MlirValue value) {
  const char *type = fir_type_of(value);
  size_t rank;
  fir_type_element(text_starts_with(type, "!hlfir.expr<")
                       ? string_format("!fir.array<%s>", fir_type_inside(type))
                       : fir_type_behind(type),
                   &rank);
  return rank;
}

// Null if that is not at hand.
static MlirValue extent_of(MlirValue array, size_t dimension) {
  if (!text_starts_with(fir_type_of(array), "!hlfir.expr<")) {
    MlirValue descriptor = describe(array);
    return mlirValueIsNull(descriptor) ? descriptor : build_dimension(descriptor, dimension).extent;
  }
  const char *type = string_format("!fir.shape<%zu>", rank_of(array));
  return build("hlfir.get_extent", "index",
               OPERANDS(build("hlfir.shape_of", type, OPERANDS(array), "")),
               string_format("dim = %zu : index", dimension));
}

static MlirValue build_reshapes(MlirValue object, MlirValue value) {
  MlirValue differs = build_constant(0, "i1"), old = build_load(object);
  for (size_t d = 0; d < rank_of(value); d++) {
    MlirValue extent = extent_of(value, d);
    if (mlirValueIsNull(extent)) break;
    differs =
        build_binary("arith.ori", differs, build_differs(build_dimension(old, d).extent, extent));
  }
  return differs;
}

MlirValue probe_release_by(MlirOperation assignment, MlirValue object) {
  MlirValue value = mlirOperationGetOperand(assignment, 0);
  const char *type = fir_type_of(object);
  bool reallocates = *fir_attribute(assignment, "realloc");
  bool takes_length = reallocates && strstr(type, "!fir.char<") &&
                      !*fir_attribute(assignment, "keep_lhs_length_if_realloc");
  if (takes_length || type_holds_allocatables(type)) {
    if (fir_is(fir_definition(value), "hlfir.as_expr"))
      value = mlirOperationGetOperand(fir_definition(value), 0);
    MlirValue to = describe(object), from = describe(value);
    if (!mlirValueIsNull(to) && !mlirValueIsNull(from))
      return build_call(type_holds_allocatables(type) ? "__ferry_fortran_watch_assignment_releases"
                                                      : "__ferry_fortran_watch_differ_in_size",
                        "i1", OPERANDS(untyped(to), untyped(from)));
  }
  return reallocates ? build_reshapes(object, value) : build_constant(0, "i1");
}
