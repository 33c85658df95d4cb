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

static bool is_known(MlirOperation place, const Bound *bound) {
  if (!bound || bound->kind == BOUND_UNKNOWN) return false;
  if (bound->kind == BOUND_VARIABLE) return !mlirValueIsNull(variable_named(place, bound->name));
  return bound->kind == BOUND_NUMBER ||
         (is_known(place, bound->left) && is_known(place, bound->right));
}

static MlirValue build_bound(MlirOperation place, const Bound *bound) {
  if (bound->kind == BOUND_NUMBER) return build_constant(bound->number, "index");
  if (bound->kind == BOUND_VARIABLE)
    return build_convert(build_load(variable_named(place, bound->name)), "index");
  MlirValue left = build_bound(place, bound->left);
  return build_binary(bound->name, left, build_bound(place, bound->right));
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

bool section_is_known(MlirOperation place, const char *name, size_t rank) {
  for (size_t d = 0; d < rank; d++) {
    const BoundPair ends = sharing_reduced_range(reduction_line(place), name, d);
    if ((ends.first && !is_known(place, ends.first)) || (ends.last && !is_known(place, ends.last)))
      return false;
  }
  return true;
}

SectionRange section_build_range(MlirOperation place, const char *name, MlirValue array,
                                 size_t dimension) {
  const BoundPair ends = sharing_reduced_range(reduction_line(place), name, dimension);
  const BuiltDimension whole = build_dimension(array, dimension);
  MlirValue end = build_binary("arith.addi", whole.lower, whole.extent);
  SectionRange range = {whole.lower, build_binary("arith.subi", end, build_constant(1, "index")),
                        constant_extent(ends, array, dimension)};
  if (is_known(place, ends.first)) range.first = build_bound(place, ends.first);
  if (is_known(place, ends.last)) range.last = build_bound(place, ends.last);
  if (is_known(place, ends.first) && ends.first == ends.last) range.extent = 1;
  return range;
}
