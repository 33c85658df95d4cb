#include "flang/reductions/section_bounds.h"

#include "flang/build.h"
#include "flang/concurrent/analysis/callees.h"
#include "flang/reductions/clause.h"
#include "flang/sharing.h"

#include <string.h>

// The innermost declaration of an integer scalar. Null if different variables have that name.
static MlirValue variable_named(MlirOperation place, const char *name) {
  MlirOperation scope = fir_enclosing(place, "omp.target"), found = {0};
  if (mlirOperationIsNull(scope)) scope = fir_enclosing(place, "func.func");
  const Operations declarations = fir_find(scope, "hlfir.declare");
  FOR_EACH (each, &declarations) {
    if (strcmp(variable_name(*each), name) != 0 ||
        !fir_is_inside(place, mlirOperationGetParentOperation(*each)) ||
        fir_is_inside(*each, place) || !fir_comes_before(*each, place))
      continue;
    if (!mlirOperationIsNull(found) &&
        strcmp(fir_attribute(found, "uniq_name"), fir_attribute(*each, "uniq_name")) != 0)
      return (MlirValue){0};
    found = *each;
  }
  if (mlirOperationIsNull(found)) return (MlirValue){0};
  MlirValue address = mlirOperationGetResult(found, 0);
  return *fir_type_inside(fir_type_of(address)) == 'i' ? address : (MlirValue){0};
}

// Null if it cannot be computed.
static MlirValue build_bound(MlirOperation place, const Bound *bound) {
  if (!bound) return (MlirValue){0};
  if (bound->kind == BOUND_NUMBER) return build_constant(bound->number, "index");
  if (bound->kind == BOUND_VARIABLE) {
    MlirValue address = variable_named(place, bound->name);
    return mlirValueIsNull(address) ? address : build_convert(build_load(address), "index");
  }
  MlirValue left = build_bound(place, bound->left), right = build_bound(place, bound->right);
  if (mlirValueIsNull(left) || mlirValueIsNull(right)) return (MlirValue){0};
  return build_binary(bound->name, left, right);
}

static bool is_number(const Bound *bound) { return bound && bound->kind == BOUND_NUMBER; }

static int64_t constant_extent(BoundPair ends, MlirValue array, size_t dimension) {
  if (is_number(ends.first) && is_number(ends.last))
    return MAX(ends.last->number - ends.first->number + 1, 0);
  const char *type = fir_type_inside(fir_type_of(array));
  if (ends.first || ends.last || !fir_type_is(type, "array")) return -1;
  const char *extent = fir_type_inside(type);
  while (dimension--) extent = strchr(extent, 'x') + 1;
  return *extent == '?' ? -1 : strtoll(extent, NULL, 10);
}

bool section_is_reduced(MlirOperation construct, const char *name, size_t rank) {
  for (size_t d = 0; d < rank; d++) {
    const BoundPair ends = sharing_reduced_range(reduction_line(construct), name, d);
    if (ends.first || ends.last) return true;
  }
  return false;
}

SectionRange section_build_range(MlirOperation place, const char *name, MlirValue array,
                                 size_t dimension) {
  const BoundPair ends = sharing_reduced_range(reduction_line(place), name, dimension);
  const BuiltDimension whole = build_dimension(array, dimension);
  SectionRange range = {build_bound(place, ends.first), build_bound(place, ends.last),
                        constant_extent(ends, array, dimension)};
  if (!mlirValueIsNull(range.first) && ends.first == ends.last) range.extent = 1;
  if (mlirValueIsNull(range.first)) range.first = whole.lower;
  if (mlirValueIsNull(range.last))
    range.last = build_binary("arith.subi", build_binary("arith.addi", whole.lower, whole.extent),
                              build_constant(1, "index"));
  return range;
}
